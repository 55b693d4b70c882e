import { afterEach, expect, test, vi } from "vitest";
import { KeptData } from "./kept-reports";

const db = {};

/** A total whose loads each take a second, and end only when `finishLoad` is called. */
function slowTotal() {
  vi.useFakeTimers({ toFake: ["Date"] });
  const state = { stored: 1, loads: 0, finishers: [] };
  const load = () => {
    const seen = state.stored;
    state.loads++;
    return new Promise((resolve, reject) => state.finishers.push((error) => (error ? reject(error) : resolve(seen))));
  };
  const report = new KeptData({ version: async () => String(state.stored), load }).report(
    (total, times) => total * times,
  );
  const finishLoad = async (error) => {
    await vi.waitFor(() => expect(state.finishers).not.toHaveLength(0), { interval: 1 });
    vi.advanceTimersByTime(1000);
    state.finishers.shift()(error);
  };
  const settled = async (asking) => (await Promise.all([asking, finishLoad()]))[0];
  return { state, report, finishLoad, settled };
}

afterEach(() => vi.useRealTimers());

test("callers share one load, and unchanged data is not read again for half an hour", async () => {
  const { state, report, settled } = slowTotal();
  expect(await settled(Promise.all([report.exact(db, 2), report.exact(db, 3)]))).toEqual([2, 3]);
  expect(await report.recent(db, 5)).toEqual({ value: 5, outdatedAt: null });
  expect(state.loads).toBe(1);
  vi.advanceTimersByTime(31 * 60_000);
  await settled(report.exact(db, 2));
  expect(state.loads).toBe(2);
});

test("after a change, a page gets the old figure marked as such, and soon the new one", async () => {
  const { state, report, finishLoad, settled } = slowTotal();
  const readAt = new Date();
  await settled(report.exact(db, 2));
  state.stored = 7;
  const { value, outdatedAt } = await report.recent(db, 2);
  expect(value).toBe(2);
  expect(+outdatedAt - +readAt).toBeLessThan(1000);
  expect(state.loads, "it has only just been read").toBe(1);

  vi.advanceTimersByTime(10_000);
  await report.recent(db, 2);
  await finishLoad();
  await vi.waitFor(async () => expect(await report.recent(db, 2)).toEqual({ value: 14, outdatedAt: null }));
});

test("an exact answer never comes from a load that began before the change", async () => {
  const { state, report, finishLoad, settled } = slowTotal();
  const early = report.exact(db, 1);
  await vi.waitFor(() => expect(state.loads).toBe(1));
  state.stored = 7;
  const late = report.exact(db, 1);
  await finishLoad();
  expect([await early, await settled(late)]).toEqual([1, 7]);
});

test("a failed load is not kept", async () => {
  const { report, finishLoad, settled } = slowTotal();
  await Promise.all([expect(report.exact(db, 4)).rejects.toThrow("down"), finishLoad(new Error("down"))]);
  expect(await settled(report.exact(db, 4))).toBe(4);
});
