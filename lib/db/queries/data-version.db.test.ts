import { expect, test } from "vitest";
import { testDatabase } from "@/lib/testing/database";
import { LIFETIME_VERSION, STAMPED_TABLES } from "./data-version";

const db = testDatabase();

const version = async () => (await db.$queryRaw(LIFETIME_VERSION))[0].version;
const add = (writer, mention) => writer.knownCommit.create({ data: { mention, treeState: "" } });

test("each stamped table has a trigger for each kind of write", async () => {
  const tables = await db.$queryRaw`
    SELECT event_object_table::text AS name FROM information_schema.triggers WHERE action_statement LIKE '%renew_write_stamp%'
    GROUP BY 1 HAVING count(DISTINCT event_manipulation) = 3`;
  expect(tables.map(({ name }) => name).sort()).toEqual(STAMPED_TABLES.toSorted());
});

test("every write gives a version never seen before, and one that changes no row or fails gives none", async () => {
  const seen = [await version()];
  for (const write of [
    () => add(db, "a"),
    () => db.knownCommit.updateMany({ data: { treeState: "moved" } }),
    () => db.knownCommit.deleteMany(),
  ]) {
    await write();
    expect(seen).not.toContain(await version());
    seen.push(await version());
  }
  await db.knownCommit.deleteMany();
  await expect(db.$transaction((tx) => add(tx, "b").then(() => add(tx, "b")))).rejects.toThrow();
  expect(await version()).toBe(seen.at(-1));
});

// The embedded database runs one transaction at a time.
test.runIf(process.env.TEST_DATABASE_URL)(
  "a writer does not wait for an earlier one, and both commits show",
  async () => {
    await add(db, "first");
    const before = await version();
    const between = await db.$transaction(async (slow) => {
      await add(slow, "slow");
      await add(db, "quick");
      return version();
    });
    expect(new Set([before, between, await version()]).size).toBe(3);
  },
);
