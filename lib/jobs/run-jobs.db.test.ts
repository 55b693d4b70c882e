import { expect, test } from "vitest";
import { holdClaim } from "@/lib/db/queries/job-claims";
import { testDatabase } from "@/lib/testing/database";
import { runOneOf } from "./run-jobs";

const db = testDatabase();
const context = { db, signal: new AbortController().signal, dataFolder: null };
const keys = ["a", "b"];
const work = (run) => runOneOf("sweep", { due: async () => keys, run }, keys, context);

test("each key has one worker at a time, and is free again after a run, also one that failed", async () => {
  const ran: unknown[] = [];
  const first = work(async (key) => {
    await work(async (other) => ran.push(key, other, await work(async () => ran.push("a third"))));
    throw new Error("It failed.");
  });
  await expect(first).rejects.toThrow("It failed.");
  expect(ran).toEqual(["a", "b", false]);
  expect(await db.jobClaim.count()).toBe(0);
});

test("a claim that is not renewed passes to another worker, and its first holder cannot renew it then", async () => {
  const dead = { work: "sweep a", holder: "dead" };
  expect([await holdClaim(db, dead), await holdClaim(db, dead)]).toEqual([true, true]);
  const ran: unknown[] = [];
  await work(async (key) => ran.push(key));
  await db.jobClaim.updateMany({ data: { heldUntil: new Date(0) } });
  await work(async (key) => ran.push(key, await holdClaim(db, dead)));
  expect(ran).toEqual(["b", "a", false]);
});
