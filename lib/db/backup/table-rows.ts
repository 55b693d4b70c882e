import type pg from "pg";

// A row may hold a 50 MB log, which is twice that in JSON and is copied several times on its way out. So only narrow
// rows are fetched whole, and a wide one's long values come in slices.

const NARROW_BYTES = 32 * 1024;
const ROWS_A_FETCH = 250;
const SLICE = 1024 * 1024;
/** The size of a JSON or array value is cheaply known only as it is stored, which is compressed. */
const ASSUMED_COMPRESSION = 8;

type Column = { name: string; quoted: string; kind: "bytea" | "text" | "other" };

async function columnsOf(client: pg.Client, table: string): Promise<Column[]> {
  const { rows } = await client.query(
    `SELECT attname::text AS name, quote_ident(attname) AS quoted,
       CASE WHEN atttypid IN ('bytea'::regtype, 'text'::regtype) THEN atttypid::regtype::text ELSE 'other' END AS kind
     FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
    [table],
  );
  return rows;
}

const sizeOf = ({ quoted, kind }: Column): string =>
  `coalesce(${kind === "other" ? `pg_column_size(${quoted}) * ${ASSUMED_COMPRESSION}` : `octet_length(${quoted})`}, 0)`;

/** A json column keeps its own white space, which could hold a line break. */
const inOneLine = (json: string): string => json.replaceAll("\n", " ");

async function* slicesOf(client: pg.Client, from: string, place: string, column: Column): AsyncGenerator<string> {
  const slice = `substring(${column.quoted} FROM $2::int FOR ${SLICE})`;
  const isBytes = column.kind === "bytea";
  yield isBytes ? '"\\\\x' : '"';
  for (let start = 1; ; start += SLICE) {
    const { rows } = await client.query(`SELECT ${isBytes ? `encode(${slice}, 'hex')` : slice} AS text ${from}`, [
      place,
      start,
    ]);
    if (rows[0].text === "") break;
    yield isBytes ? rows[0].text : JSON.stringify(rows[0].text).slice(1, -1);
  }
  yield '"';
}

async function* wideRow(client: pg.Client, table: string, columns: Column[], place: string): AsyncGenerator<string> {
  const from = `FROM ${table} WHERE ctid = $1::tid`;
  const values = columns.map((column) => {
    const json = `coalesce(to_json(${column.quoted})::text, 'null')`;
    return column.kind === "other" ? json : `CASE WHEN ${sizeOf(column)} <= ${SLICE} THEN ${json} END`;
  });
  const { rows } = await client.query({ text: `SELECT ${values.join()} ${from}`, values: [place], rowMode: "array" });
  for (const [index, column] of columns.entries()) {
    const json: string | null = rows[0]?.[index];
    yield `${index === 0 ? "{" : ","}${JSON.stringify(column.name)}:${inOneLine(json ?? "")}`;
    if (json === null) yield* slicesOf(client, from, place, column);
  }
  yield "}\n";
}

/** A table's rows as JSON Lines, in pieces of a few megabytes at most. Call it in a transaction. */
export async function* tableRows(
  client: pg.Client,
  name: string,
  condition: string,
  tally: { rows: number },
): AsyncGenerator<string> {
  const table = client.escapeIdentifier(name);
  const columns = await columnsOf(client, table);
  await client.query(
    `DECLARE rows NO SCROLL CURSOR FOR
     SELECT ctid::text AS place, CASE WHEN ${columns.map(sizeOf).join(" + ")} <= ${NARROW_BYTES} THEN to_json(t.*)::text END AS json
     FROM ${table} t WHERE ${condition}`,
  );
  while (true) {
    const { rows } = await client.query(`FETCH ${ROWS_A_FETCH} FROM rows`);
    if (rows.length === 0) break;
    tally.rows += rows.length;
    yield rows.map(({ json }) => (json ? `${inOneLine(json)}\n` : "")).join("");
    for (const { place, json } of rows) if (!json) yield* wideRow(client, table, columns, place);
  }
  await client.query("CLOSE rows");
}
