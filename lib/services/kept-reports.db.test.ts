import { expect, test, vi } from "vitest";
import { LIFETIME_VERSION } from "@/lib/db/queries/data-version";
import { scopedDatabase } from "@/lib/db/visibility/scoped-database";
import { testDatabase } from "@/lib/testing/database";
import { keptReport } from "./kept-reports";
import { markWithdrawal } from "./privacy/move-to-circle";

const db = testDatabase();

const change = (mention) => db.knownCommit.create({ data: { mention, treeState: "" } });
const markSlow = () => db.keptReport.updateMany({ data: { tookMs: 5000 } });

function counting(pause = async () => {}) {
  const compute = vi.fn(async (reader, times) => {
    const count = await reader.knownCommit.count();
    await pause();
    return { at: new Date(0), sum: BigInt(times * count) };
  });
  return { compute, report: keptReport("commits", LIFETIME_VERSION, compute) };
}

test("a result serves every process until its data changes, but no other filter or readers", async () => {
  const [here, there] = [counting(), counting()];
  await change("a");
  await here.report.exact(db, 2);
  expect(await there.report.exact(db, 2)).toEqual({ at: new Date(0), sum: 2n });
  expect(there.compute).not.toHaveBeenCalled();
  await there.report.exact(db, 3);
  await there.report.exact(scopedDatabase(db, { isVisitor: false, circleIds: [] }), 2);
  expect(there.compute).toHaveBeenCalledTimes(2);
  await change("b");
  expect((await there.report.exact(db, 2)).sum).toBe(4n);
});

test("a page gets a slow report's last result while it is renewed, unless something was withdrawn", async () => {
  const { report } = counting();
  await report.exact(db, 1);
  await change("a");
  await markSlow();
  expect(await report.recent(db, 1)).toMatchObject({ value: { sum: 0n }, outdatedAt: expect.any(Date) });
  await vi.waitFor(
    async () => expect(await report.recent(db, 1)).toMatchObject({ value: { sum: 1n }, outdatedAt: null }),
    30_000,
  );
  await markSlow();
  // As if it had been made while something was being withdrawn.
  const [late] = await db.keptReport.findMany();
  await change("b");
  await markWithdrawal(db);
  await db.keptReport.create({ data: late });
  expect(await report.recent(db, 1)).toMatchObject({ value: { sum: 2n }, outdatedAt: null });
});

test("an exact answer never comes from work that began before the change", async () => {
  let release = () => {};
  const pause = vi
    .fn(async () => {})
    .mockImplementationOnce(
      () =>
        new Promise((resolve) => {
          release = resolve;
        }),
    );
  const { report } = counting(pause);
  const early = report.exact(db, 1);
  await vi.waitFor(() => expect(pause).toHaveBeenCalled(), 30_000);
  await change("a");
  expect((await report.exact(db, 1)).sum).toBe(1n);
  release();
  await early;
  expect((await report.exact(db, 1)).sum).toBe(1n);
});
