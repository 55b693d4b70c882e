import { join } from "node:path";
import { afterAll, beforeEach, inject } from "vitest";
import { createDatabase, type Database } from "@/lib/db/client";
import { openPaths } from "@/lib/input/open-paths";
import type { Job } from "@/lib/jobs/job";
import { type Actor, OPERATOR, type UserRole } from "@/lib/services/actor";
import { isSourceFolder, runImport } from "@/lib/services/import/run-import";
import type { ImportSummary } from "@/lib/services/reports/import-sink";
import { scratchFolder } from "./scratch";

// DELETE with constraints off is far quicker than TRUNCATE on nearly empty tables.
const EMPTY_ALL_TABLES = `DO $$ DECLARE name text; BEGIN
  SET LOCAL session_replication_role = replica;
  FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> '_prisma_migrations' LOOP
    EXECUTE format('DELETE FROM %I', name);
  END LOOP;
END $$`;

export async function emptyDatabase(db: Database): Promise<void> {
  await db.$executeRawUnsafe(EMPTY_ALL_TABLES);
}

/** For the `DATABASE_URL` of a command under test. */
export function testDatabaseUrl(): string {
  return inject("databaseUrl");
}

/** Call at the top of a `*.db.test.ts` file. The database is empty before each test; ids do not restart. */
export function testDatabase(): Database {
  const db = createDatabase(testDatabaseUrl());
  beforeEach(() => emptyDatabase(db));
  afterAll(() => db.$disconnect());
  return db;
}

export async function testUser(db: Database, role: UserRole = "maintainer", name = `Test ${role}`): Promise<Actor> {
  const email = `${name.toLowerCase().replace(/\W+/g, ".")}@example.org`;
  const { id } = await db.user.create({ data: { email, name, role } });
  return { name, role, userId: id, tokenId: null };
}

/** Imports files, given by name and content, the way the command line does. */
export async function importFiles(db: Database, files: Record<string, string | Uint8Array>): Promise<ImportSummary> {
  const folder = scratchFolder(files);
  const paths = [...new Set(Object.keys(files).map((name) => join(folder, name.split("/")[0] ?? name)))];
  const summary = await runImport(db, OPERATOR, openPaths(paths, isSourceFolder));
  const rejections = summary.rejections.map((rejection) => ({
    ...rejection,
    file: rejection.file.replace(`${folder}/`, ""),
  }));
  return { ...summary, rejections };
}

/** Does all the work that a job has waiting. */
export async function drainJob(db: Database, job: Job): Promise<void> {
  const context = { db, signal: new AbortController().signal, dataFolder: null };
  for (let keys = await job.due(context); keys[0]; keys = await job.due(context)) await job.run(keys[0], context);
}
