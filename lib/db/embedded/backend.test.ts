import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withBlankDatabase } from "@/lib/testing/empty-database";
import { scratchFolder } from "@/lib/testing/scratch";
import { openBackend } from "./backend";
import { POSTGRES_FOLDER } from "./open-folder";

const synced = vi.hoisted((): string[] => []);

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  const fsyncSync = (descriptor: number) => {
    synced.push(fs.readlinkSync(`/proc/self/fd/${descriptor}`));
    fs.fsyncSync(descriptor);
  };
  return { ...fs, fsyncSync };
});

test("each commit syncs the log before it returns, and a checkpoint syncs the table and its folders", async () => {
  const folder = join(await withBlankDatabase(scratchFolder()), POSTGRES_FOLDER);
  const backend = await openBackend(folder, "work", expect.unreachable);
  onTestFinished(() => backend.close());
  const syncedBy = async (sql: string) => {
    synced.length = 0;
    await backend.exec(sql);
    return synced.map((path) => path.replace(`${folder}/`, ""));
  };
  await backend.exec("CREATE TABLE t (n int)");
  for (const n of [1, 2, 3]) {
    expect(await syncedBy(`INSERT INTO t VALUES (${n})`)).toContainEqual(expect.stringMatching(/^pg_wal\/\w{24}$/));
  }
  const { rows } = await backend.query<{ path: string }>("SELECT pg_relation_filepath('t') AS path");
  expect(await syncedBy("CHECKPOINT")).toEqual(expect.arrayContaining([rows[0]!.path, "global/pg_control", "pg_xact"]));
});
