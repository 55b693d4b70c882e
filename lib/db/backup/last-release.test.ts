import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import { expect, onTestFinished, test } from "vitest";
import { apiWithToken } from "@/lib/testing/api";
import { inconsistencies } from "@/lib/testing/consistency";
import { useAfterFreeLog } from "@/lib/testing/crash-logs";
import { scratchFolder } from "@/lib/testing/scratch";
import { createDatabase, type Database } from "../client";
import { openFolder, POSTGRES_FOLDER } from "../embedded/open-folder";
import { migrate, readMigrations } from "../migrate";
import { restoreBackup } from "./restore-backup";

// Release 0.1 wrote this backup of invented data, with rows in every table. Never regenerate it.
const BACKUP = fileURLToPath(new URL("fixtures/release-0.1-every-table.jsonl.gz", import.meta.url));
/** Postgres opens only files of its own format. These are from the pg_control of a folder that release 0.1 made. */
const FILE_FORMAT = { pg_control_version: 1905, catalog_version_no: 202610061 };
/** What migrations have dropped or rewritten on purpose. */
const RETIRED_COLUMNS: Record<string, string[]> = { User: ["sessionVersion"] };
const RETIRED_SETTING = "sessionSecret";

const [header, ...lines] = gunzipSync(readFileSync(BACKUP))
  .toString()
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const tables = new Map<string, Record<string, unknown>[]>();
for (const line of lines) {
  if (!Array.isArray(line)) [...tables.values()].at(-1)!.push(line);
  else if (line[0] === "table") tables.set(line[1], []);
}

/** A real folder takes 40 MB, so this makes one the way that release did: plain PGlite, and its migrations only. */
async function writeFolderOfRelease(folder: string) {
  const path = join(folder, POSTGRES_FOLDER);
  mkdirSync(dirname(path));
  const old = await PGlite.create(path, { extensions: { pg_trgm } });
  expect((await old.query("SELECT * FROM pg_control_system()")).rows).toMatchObject([FILE_FORMAT]);
  await old.exec(`CREATE TABLE _prisma_migrations (id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL,
    finished_at timestamptz, migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`);
  for (const { name, checksum } of header.migrations) {
    await old.exec(readMigrations().find((migration) => migration.name === name)!.sql);
    await old.query("INSERT INTO _prisma_migrations VALUES (gen_random_uuid(), $1, now(), $2)", [checksum, name]);
  }
  await old.exec("SET session_replication_role = replica");
  for (const [table, rows] of tables) {
    await old.query(`INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $1)`, [rows]);
  }
  for (const [, name, value] of lines.filter((line) => line[0] === "sequence")) {
    await old.query("SELECT setval(quote_ident($1), $2)", [name, value]);
  }
  await old.close();
}

async function expectWhole(db: Database) {
  for (const [table, rows] of tables) {
    expect(rows.length, table).toBeGreaterThan(0);
    const columns = Object.keys(rows[0]!).filter((column) => !RETIRED_COLUMNS[table]?.includes(column));
    const asText = (row: Record<string, unknown>) => JSON.stringify(columns.map((column) => row[column]));
    const now = await db.$queryRawUnsafe<{ json: string }[]>(`SELECT to_json(t.*)::text AS json FROM "${table}" t`);
    expect(now.map(({ json }) => asText(JSON.parse(json))).sort(), table).toEqual(
      rows
        .filter(({ key }) => key !== RETIRED_SETTING)
        .map(asText)
        .sort(),
    );
  }
  expect(await inconsistencies(db)).toEqual([]);
  const api = apiWithToken(db, "oops_invented");
  for (const path of [
    "/clusters/1",
    "/series/1",
    "/postings/1/desk-check",
    "/burden",
    "/imports",
    "/sources",
    "/audit",
  ]) {
    expect((await api("GET", path)).status, path).toBe(200);
  }
  expect(await (await api("POST", "/reports", useAfterFreeLog("alpha"))).json()).toMatchObject({ added: 1 });
}

test("the data folder and the backup of release 0.1 open with every value of every row, and can be worked on", async () => {
  const folder = scratchFolder();
  await writeFolderOfRelease(folder);
  const { url, close } = await openFolder(folder, { isServer: true });
  const db = createDatabase(url);
  onTestFinished(() => db.$disconnect().then(close));
  await migrate(url);
  await expectWhole(db);
  await restoreBackup(url, BACKUP, { replace: true });
  await expectWhole(db);
});
