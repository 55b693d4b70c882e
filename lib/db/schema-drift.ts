import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import {
  bindMigrationAwareSqlAdapterFactory,
  type ColumnType,
  ColumnTypeEnum,
  type SqlDriverAdapter,
  type SqlResultSet,
} from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import { packageRoot } from "@/lib/installation";
import { readMigrations } from "./migrate";

// Uses the WebAssembly build of Prisma's schema engine, because the native one is a separate download.
// That build is an internal API: keep it at the version of @prisma/engines-version.

/** By Postgres type id. adapter-pg cannot serve here, as it rejects the catalog's type "char" (18). */
const COLUMN_TYPES: Record<number, ColumnType> = {
  16: ColumnTypeEnum.Boolean,
  18: ColumnTypeEnum.Character,
  20: ColumnTypeEnum.Int64,
  21: ColumnTypeEnum.Int32,
  23: ColumnTypeEnum.Int32,
  26: ColumnTypeEnum.Int64,
  700: ColumnTypeEnum.Float,
  1003: ColumnTypeEnum.TextArray,
  1009: ColumnTypeEnum.TextArray,
};

const IDENTITY = { provider: "postgres", adapterName: "pglite" } as const;

function unsupported(): never {
  throw new Error("Comparing schemas only reads the catalog.");
}

function catalogReader(backend: PGlite): SqlDriverAdapter {
  return {
    ...IDENTITY,
    async queryRaw({ sql, args }): Promise<SqlResultSet> {
      const { fields, rows } = await backend.query<unknown[]>(sql, args, { rowMode: "array" });
      return {
        columnNames: fields.map((field) => field.name),
        columnTypes: fields.map((field) => COLUMN_TYPES[field.dataTypeID] ?? ColumnTypeEnum.Text),
        rows: rows.map((row) => row.map((value) => (typeof value === "bigint" ? String(value) : value))),
      };
    },
    executeRaw: async ({ sql, args }) => (await backend.query(sql, args)).affectedRows ?? 0,
    executeScript: async (sql) => void (await backend.exec(sql)),
    startTransaction: unsupported,
    getConnectionInfo: () => ({ schemaName: "public", supportsRelationJoins: true }),
    dispose: async () => {},
  };
}

async function loadEngine(): Promise<typeof SchemaEngine> {
  const gluePath = createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const glue = await import(pathToFileURL(gluePath).href);
  const wasm = readFileSync(gluePath.replace(/\.js$/, ".wasm"));
  const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": glue });
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

/** The SQL that the migrations lack to reach prisma/schema, or null when the two agree. */
export async function missingMigrationSql(): Promise<string | null> {
  const folder = join(packageRoot(), "prisma/schema");
  const files = readdirSync(folder).map((path) => ({ path, content: readFileSync(join(folder, path), "utf8") }));
  const backend = await PGlite.create({ extensions: { pg_trgm } });
  try {
    for (const { sql } of readMigrations()) await backend.exec(sql);
    const adapters = bindMigrationAwareSqlAdapterFactory({
      ...IDENTITY,
      connect: async () => catalogReader(backend),
      connectToShadowDb: unsupported,
    });
    const datamodels = files.map(({ path, content }): [string, string] => [path, content]);
    const engine = await (await loadEngine()).new({ datamodels }, () => {}, adapters);
    const { exitCode, stdout } = await engine.diff({
      from: { tag: "schemaDatasource", files, configDir: "." },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? null : (stdout ?? "");
  } finally {
    await backend.close();
  }
}
