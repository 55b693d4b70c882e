import { afterEach, expect, test } from "vitest";
import { testDatabase } from "@/lib/testing/database";
import { refreshStatistics, vacuum } from "./housekeeping";

const db = testDatabase();

afterEach(() => db.$executeRaw`DROP TABLE IF EXISTS "Probe"`);

/** Each row fills most of a page. */
async function addPages(count) {
  await db.$executeRaw`
    CREATE TABLE IF NOT EXISTS "Probe" (padding text) WITH (autovacuum_enabled = false, fillfactor = 10)`;
  await db.$executeRaw`INSERT INTO "Probe" SELECT repeat('x', 1000) FROM generate_series(1, ${count}::int)`;
}

async function rowsKnownToPlanner() {
  const [{ rows }] = await db.$queryRaw`SELECT reltuples::int AS rows FROM pg_class WHERE relname = 'Probe'`;
  return rows;
}

test("a large table is sampled again only when it has grown by a tenth", async () => {
  await addPages(10);
  await refreshStatistics(db);
  expect(await rowsKnownToPlanner()).toBe(10);
  await addPages(990);
  await refreshStatistics(db);
  expect(await rowsKnownToPlanner()).toBe(1000);
  await addPages(50);
  await refreshStatistics(db);
  expect(await rowsKnownToPlanner()).toBe(1000);
  await addPages(100);
  await refreshStatistics(db);
  expect(await rowsKnownToPlanner()).toBe(1150);
});

test("a vacuum gives back the space of deleted rows", async () => {
  await addPages(10);
  await db.$executeRaw`DELETE FROM "Probe"`;
  await vacuum(db);
  expect(await db.$queryRaw`SELECT pg_relation_size('"Probe"')::int AS bytes`).toEqual([{ bytes: 0 }]);
});
