import DataLoader from "dataloader";
import { cache } from "react";
import { Prisma, type Queryable } from "./client";

// Each panel of a page loads its own data. So that a page still makes few queries, the reads that its panels start
// together go as one statement, and a repeated read is answered once. Outside a page, each read goes by itself.

/** Rows come as JSON, which has no dates, so a column that holds one must be named like one. */
const DATE_COLUMN = /^(?:at|date|until)$|(?:At|Date|Since)$/;

async function readAll(db: Queryable, reads: readonly Prisma.Sql[]): Promise<string[]> {
  const columns = reads.map(
    (sql, index) =>
      Prisma.sql`(SELECT COALESCE(json_agg(each_row.*)::text, '[]') FROM (${sql}) AS each_row) AS ${Prisma.raw(`read${index}`)}`,
  );
  const [row = {}] = await db.$queryRaw<Record<string, string>[]>`SELECT ${Prisma.join(columns)}`;
  return Object.values(row);
}

const loaderOf = cache((db: Queryable) => {
  let underWay: Promise<unknown> = Promise.resolve();
  const send = (reads: readonly Prisma.Sql[]): Promise<string[]> => {
    const answers = readAll(db, reads);
    underWay = answers.catch(() => {});
    return answers;
  };
  return new DataLoader(send, {
    cacheKeyFn: ({ sql, values }: Prisma.Sql) => JSON.stringify([sql, values]),
    // Those who wait for the last statement will have more to ask.
    batchScheduleFn: (start) => setImmediate(() => underWay.then(() => setImmediate(start))),
    maxBatchSize: 500,
  });
});

/** The rows of a SELECT, as in read<Bug>(db)`SELECT * FROM "Bug"`. Cast a bigint to text, and encode bytes. */
export function read<Row>(db: Queryable): (strings: readonly string[], ...values: unknown[]) => Promise<Row[]> {
  return async (strings, ...values) => {
    const rows = JSON.parse(await loaderOf(db).load(Prisma.sql(strings, ...values)));
    const dates = Object.keys(rows[0] ?? {}).filter((column) => DATE_COLUMN.test(column));
    for (const row of rows) for (const column of dates) row[column] &&= new Date(row[column]);
    return rows;
  };
}

export async function readCount(db: Queryable, rows: Prisma.Sql): Promise<number> {
  return (await read<{ count: number }>(db)`SELECT count(*) FROM (${rows}) AS counted`)[0]?.count ?? 0;
}

/** The right side of "column = …" for a list of ids or of texts. */
export const anyId = (ids: number[]): Prisma.Sql => Prisma.sql`ANY(${ids}::int[])`;
export const anyText = (texts: string[]): Prisma.Sql => Prisma.sql`ANY(${texts}::text[])`;
