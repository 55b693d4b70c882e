import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { hashSync } from "bcryptjs";
import { openFolder } from "@/lib/db/embedded/open-folder";
import { inRawTransaction } from "@/lib/db/migrate";
import { createServerDatabase, EMPTY_ALL_TABLES, withBlankDatabase } from "@/lib/testing/empty-database";
import { type RunningServer, startServer } from "@/lib/testing/server";

export const ADMIN = { name: "Test Admin", email: "admin@example.org", password: "correct horse battery" };

export type TestServer = RunningServer & { databaseUrl: string; remove: () => Promise<void> };

/** With an empty database and no account. */
export async function startTestServer(env: Record<string, string>): Promise<TestServer> {
  const folder = mkdtempSync(join(tmpdir(), "oopsdesk-e2e-"));
  const outside = process.env.TEST_DATABASE_URL && (await createServerDatabase(process.env.TEST_DATABASE_URL));
  const server = outside
    ? await startServer([], { DATABASE_URL: outside.url, ...env })
    : await startServer(["--data", await withBlankDatabase(folder)], env);
  const database = outside || (await openFolder(folder));
  const remove = async () => {
    await server.stop();
    await database.close();
    rmSync(folder, { recursive: true });
  };
  return { ...server, databaseUrl: database.url, remove };
}

/** Leaves the database as new, with ids from 1, apart from the admin's account. */
export async function startAfresh({ databaseUrl }: TestServer) {
  const reset = () =>
    inRawTransaction(databaseUrl, async (client) => {
      // A job that is under way would store what it found in the last test's data.
      await client.query('LOCK TABLE "JobClaim"');
      if ((await client.query('SELECT FROM "JobClaim"')).rowCount) return "a job is running";
      await client.query(`${EMPTY_ALL_TABLES};
        SELECT setval(oid::regclass, 1, false) FROM pg_class WHERE relkind = 'S' AND relnamespace = 'public'::regnamespace`);
      await client.query(`INSERT INTO "User" (name, email, "passwordHash", role) VALUES ($1, $2, $3, 'admin')`, [
        ADMIN.name,
        ADMIN.email,
        hashSync(ADMIN.password, 4),
      ]);
      return "done";
    });
  await expect.poll(reset, { intervals: [20], timeout: 120_000 }).toBe("done");
}
