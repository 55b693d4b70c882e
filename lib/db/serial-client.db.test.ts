import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { testDatabaseUrl } from "@/lib/testing/database";
import { SerialClient } from "./serial-client";

/** The most queries that pg was given at once when a connection was asked for two. */
async function mostAtOnce(Client: typeof pg.Client): Promise<number> {
  const client = new Client(testDatabaseUrl());
  await client.connect();
  const { query } = pg.Client.prototype;
  let [running, most] = [0, 0];
  const spy = vi.spyOn(pg.Client.prototype, "query").mockImplementation(function (this: pg.Client, ...args) {
    most = Math.max(most, ++running);
    return Promise.resolve(Reflect.apply(query, this, args)).finally(() => running--);
  });
  try {
    await Promise.all([client.query("SELECT 1"), client.query("SELECT 2")]);
    return most;
  } finally {
    spy.mockRestore();
    await client.end();
  }
}

test("queries that are made at once reach the connection one by one", async () => {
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
