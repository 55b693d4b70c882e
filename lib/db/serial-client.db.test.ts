import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { importFiles, testDatabase, testDatabaseUrl } from "@/lib/testing/database";
import { mboxText } from "@/lib/testing/mail";
import { PrismaClient } from "./generated/client";
import { SerialClient } from "./serial-client";

const db = testDatabase();

/** The most queries that pg was given at once while a transaction loaded two relations. */
async function mostAtOnce(Client: typeof pg.Client): Promise<number> {
  const pool = new pg.Pool({ connectionString: testDatabaseUrl(), Client });
  const client = new PrismaClient({ adapter: new PrismaPg(pool, { disposeExternalPool: true }) });
  const { query } = pg.Client.prototype;
  let [running, most] = [0, 0];
  const spy = vi.spyOn(pg.Client.prototype, "query").mockImplementation(function (this: pg.Client, ...args) {
    most = Math.max(most, ++running);
    return Promise.resolve(Reflect.apply(query, this, args)).finally(() => running--);
  });
  try {
    await client.$transaction((tx) => tx.posting.findMany({ include: { patches: true, reviews: true } }));
    return most;
  } finally {
    spy.mockRestore();
    await client.$disconnect();
  }
}

test("the relations that Prisma loads at once reach the connection one by one", async () => {
  await importFiles(db, { "list.mbox": mboxText([{ id: "v1", subject: "[PATCH] net: fix it" }]) });
  expect([await mostAtOnce(pg.Client), await mostAtOnce(SerialClient)]).toEqual([2, 1]);
});

test("a query that fails does not hold up the next, and the pool's own queries still work", async () => {
  const pool = new pg.Pool({ connectionString: testDatabaseUrl(), Client: SerialClient });
  onTestFinished(() => pool.end());
  const client = await pool.connect();
  const results = await Promise.allSettled([client.query("SELECT 1 / 0"), client.query("SELECT 2 AS n")]);
  client.release();
  expect(results).toMatchObject([{ status: "rejected" }, { value: { rows: [{ n: 2 }] } }]);
  expect((await pool.query("SELECT 3 AS n")).rows).toEqual([{ n: 3 }]);
});
