import { join } from "node:path";
import { beforeEach, inject } from "vitest";
import { createDatabase, type Database } from "@/lib/db/client";
import { openPaths } from "@/lib/input/open-paths";
import type { Job } from "@/lib/jobs/job";
import { type Actor, OPERATOR, type UserRole } from "@/lib/services/actor";
import { isSourceFolder, runImport } from "@/lib/services/import/run-import";
import type { ImportSummary } from "@/lib/services/reports/import-sink";
import { EMPTY_ALL_TABLES } from "./empty-database";
import { scratchFolder } from "./scratch";

export async function emptyDatabase(db: Database): Promise<void> {
  await db.$executeRawUnsafe(EMPTY_ALL_TABLES);
}

/** For the `DATABASE_URL` of a command under test. */
export function testDatabaseUrl(): string {
  return inject("databaseUrl");
}

/** One for all files, since a client compiles each query the first time that it meets it. */
let client: Database | undefined;

/** Call at the top of a `*.db.test.ts` file. The database is empty before each test; ids do not restart. */
export function testDatabase(): Database {
  client ??= createDatabase(testDatabaseUrl());
  const db = client;
  beforeEach(() => emptyDatabase(db));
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
