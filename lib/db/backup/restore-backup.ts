import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type pg from "pg";
import { Refusal } from "@/lib/errors";
import { type InputLine, splitLines } from "@/lib/input/split-lines";
import { applyMigrations, inRawTransaction, pendingMigrations, readMigrations } from "../migrate";
import { BACKUP_VERSION, type Header, headerSchema, markerSchema, namesFromMigrations, ownTables } from "./format";

/** A row holds at most a log in hex. */
const LONGEST_ROW_BYTES = 400 * 1024 * 1024;
const PIECE_BYTES = 4 * 1024 * 1024;
const OBJECT_START = "{".charCodeAt(0);
/** Written by merely starting a server, so they do not make a database "in use". */
const START_UP_TABLES = ["Setting", "AccessLink", "JobClaim", "WriteStamp"];

const damaged = (why: string): Refusal =>
  new Refusal("invalid_input", `The backup is damaged: ${why}. Nothing was changed.`);

function parseLine(line: InputLine | undefined): unknown {
  try {
    return JSON.parse(line?.bytes.toString() ?? "");
  } catch {
    return undefined;
  }
}

function readHeader(line: InputLine | undefined): Header {
  const value = parseLine(line);
  if (Number((value as Partial<Header> | undefined)?.version) > BACKUP_VERSION) {
    throw new Refusal("conflict", "This backup was written by a newer Oopsdesk. Upgrade to restore it.");
  }
  const header = headerSchema.safeParse(value).data;
  if (!header) throw new Refusal("invalid_input", "This is not an Oopsdesk backup.");
  return header;
}

async function clearDatabase(client: pg.Client, replace: boolean): Promise<void> {
  const tables = await ownTables(client);
  for (const table of replace ? [] : tables.filter((name) => !START_UP_TABLES.includes(name))) {
    if ((await client.query(`SELECT FROM ${client.escapeIdentifier(table)} LIMIT 1`)).rowCount) {
      throw new Refusal(
        "conflict",
        "This database already holds data. Restore into an empty one, or add --replace to erase it.",
      );
    }
  }
  if (tables.length === 0) return;
  await client.query(`DROP TABLE _prisma_migrations, ${tables.map(client.escapeIdentifier).join(", ")} CASCADE`);
  await client.query(`DROP TYPE IF EXISTS ${namesFromMigrations("TYPE").map(client.escapeIdentifier).join(", ")}`);
}

/** Rows point at each other in circles, so the keys go while they load. Putting them back checks every row. */
async function withoutForeignKeys<T>(client: pg.Client, tables: string[], load: () => Promise<T>): Promise<T> {
  const { rows: keys } = await client.query(
    `SELECT conrelid::regclass::text AS "table", quote_ident(conname) AS name, pg_get_constraintdef(oid) AS definition
     FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::regclass[])`,
    [tables.map(client.escapeIdentifier)],
  );
  for (const key of keys) await client.query(`ALTER TABLE ${key.table} DROP CONSTRAINT ${key.name}`);
  const result = await load();
  for (const key of keys) await client.query(`ALTER TABLE ${key.table} ADD CONSTRAINT ${key.name} ${key.definition}`);
  return result;
}

async function loadRows(client: pg.Client, tables: string[], lines: AsyncIterable<InputLine>): Promise<number> {
  let table = "";
  let piece: string[] = [];
  let pieceBytes = 0;
  let count = 0;
  let declaredCount: number | undefined;
  const flush = async (): Promise<void> => {
    if (piece.length === 0) return;
    if (!tables.includes(table)) throw damaged("it has rows of an unknown table");
    const name = client.escapeIdentifier(table);
    await client.query(`INSERT INTO ${name} SELECT * FROM json_populate_recordset(NULL::${name}, $1)`, [
      `[${piece.join()}]`,
    ]);
    count += piece.length;
    [piece, pieceBytes] = [[], 0];
  };
  for await (const line of lines) {
    if (line.bytes[0] === OBJECT_START) {
      piece.push(line.bytes.toString());
      pieceBytes += line.bytes.length;
      if (pieceBytes >= PIECE_BYTES) await flush();
      continue;
    }
    await flush();
    const marker = markerSchema.safeParse(parseLine(line)).data;
    if (!marker) throw damaged(`line ${line.number} cannot be read`);
    if (marker[0] === "table") table = marker[1];
    else if (marker[0] === "end") declaredCount = marker[1];
    else await client.query("SELECT setval(quote_ident($1), $2)", [marker[1], marker[2]]);
  }
  if (declaredCount !== count) throw damaged("rows are missing");
  return count;
}

/** All of it or nothing, in one transaction. Returns the row count. */
export async function restoreBackup(url: string, path: string, { replace = false } = {}): Promise<number> {
  const gunzip = createGunzip({ chunkSize: 256 * 1024 });
  // A failure on either side also ends the reading below, which reports it.
  pipeline(createReadStream(path), gunzip).catch(() => {});
  const lines = splitLines(gunzip, LONGEST_ROW_BYTES);
  try {
    const header = readHeader((await lines.next()).value ?? undefined);
    const known = readMigrations();
    const later = pendingMigrations(header.migrations, known);
    return await inRawTransaction(url, async (client) => {
      await clearDatabase(client, replace);
      await applyMigrations(
        client,
        known.filter((migration) => !later.includes(migration)),
      );
      const tables = await ownTables(client);
      const count = await withoutForeignKeys(client, tables, () => loadRows(client, tables, lines));
      await applyMigrations(client, known);
      await client.query("ANALYZE");
      return count;
    });
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    if (message === "incorrect header check") throw new Refusal("invalid_input", "This is not an Oopsdesk backup.");
    if (code === "Z_BUF_ERROR") throw damaged("it is cut short");
    // Classes 22 and 23 are bad values and broken constraints.
    throw /^(?:Z_|22|23)/.test(code) ? damaged(message) : error;
  } finally {
    gunzip.destroy();
  }
}
