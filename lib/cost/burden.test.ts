import fc from "fast-check";
import { expect, test } from "vitest";
import { FATES } from "@/lib/fates/fate";
import { COSTING, day, entry, history, posting, reply } from "@/lib/testing/cost-history";
import { burdenOf, rowsBySubsystem } from "./burden";
import { burdenRow, postedWithin, queuedAt, reviewMinutes } from "./burden-row";
import { totalMinutes } from "./ledger";
import { periodsCovering } from "./periods";
import { costOfSeries } from "./series-cost";
import { sum } from "./statistics";

const patchesIn = (...names) => names.map((subsystem, index) => ({ number: index + 1, lines: 100, subsystem }));
const reviewed = (days, minutes, person, more = {}) =>
  posting(days, { decidedAt: [day(days + 2)], entries: [entry({ minutes, person })], ...more });
const rows = [
  history([reviewed(0, 60, "ada", { patches: patchesIn("net", "usb", "usb") })], { fate: "merged", isWaiting: false }),
  history([reviewed(10, 30, "bo")], { fate: "not_merged", isWaiting: false }),
  history([reviewed(20, 20, "cy")], { isWaiting: false }),
  history([reviewed(80, 90, "ada", { patches: [] }), posting(90, { version: 2, patches: [] })]),
].map((series) => burdenRow(series, COSTING));

const minutesBySubsystem = (given) =>
  Object.fromEntries(
    rowsBySubsystem(given, COSTING).map((group) => [group.subsystem, sum(group.rows.map(reviewMinutes))]),
  );

test("time that names no patch is shared evenly among a series' patches", () => {
  expect(minutesBySubsystem(rows)).toEqual({ "(none)": 90, net: 70, usb: expect.closeTo(40) });
});

test("a reviewer's time, logged or not, goes to the patches that they answered", () => {
  const replies = [reply(1, { patch: 1 }), reply(1, { person: "bo", patch: 2 })];
  const version = posting(0, {
    patches: patchesIn("can", "net", "gpio"),
    replies,
    entries: [entry({ minutes: 7, person: "bo" })],
  });
  expect(minutesBySubsystem([burdenRow(history([version]), COSTING)])).toEqual({ can: 20, net: 7, gpio: 0 });
});

const person = fc.constantFrom("ada", "bo", "cy");
const anyPosting = fc
  .record({
    days: fc.nat(95),
    patches: fc.array(fc.constantFrom("can", "net", "gpio"), { maxLength: 4 }).map((names) => patchesIn(...names)),
    replies: fc.array(fc.record({ person, words: fc.nat(500), patch: fc.option(fc.integer({ min: 1, max: 5 })) }), {
      maxLength: 6,
    }),
    entries: fc.array(
      fc.record({
        person,
        minutes: fc.nat(300),
        money: fc.bigInt(0n, 9_999_999n),
        activity: fc.constantFrom("review", "checking"),
      }),
      { maxLength: 3 },
    ),
  })
  .map(({ days, patches, replies, entries }) =>
    posting(days, { patches, replies: replies.map((one) => reply(days + 1, one)), entries: entries.map(entry) }),
  );
const anyHistory = fc
  .tuple(fc.array(anyPosting, { minLength: 1, maxLength: 3 }), fc.constantFrom(...Object.keys(FATES)))
  .map(([postings, fate]) =>
    history(
      postings.toSorted((a, b) => a.postedAt - b.postedAt),
      { fate },
    ),
  );

test("logging time never changes anyone else's", () => {
  const property = fc.property(anyPosting, person, fc.nat(300), (version, logger, minutes) => {
    const others = (one) =>
      costOfSeries(history([one]), COSTING).versions[0].entries.filter((share) => share.person !== logger);
    expect(others({ ...version, entries: [...version.entries, entry({ minutes, person: logger })] })).toEqual(
      others(version),
    );
  });
  fc.assert(property, { seed: 17, numRuns: 200 });
});

test("subsystems, fates, periods and rows each add up to the total", () => {
  const property = fc.property(fc.array(anyHistory, { minLength: 1, maxLength: 6 }), (histories) => {
    const all = histories.map((one) => burdenRow(one, COSTING));
    const total = burdenOf(all, COSTING);
    const periods = periodsCovering(all.flatMap(({ versions }) => versions.map(({ postedAt }) => postedAt))).periods;
    const partitions = [
      rowsBySubsystem(all, COSTING).map((group) => group.rows),
      periods.map(({ from, until }) => postedWithin(all, from, until)),
      all.map((row) => [row]),
    ];
    for (const parts of partitions.map((groups) => groups.map((group) => burdenOf(group, COSTING)))) {
      expect(sum(parts.map(({ review }) => totalMinutes(review) ?? 0))).toBeCloseTo(totalMinutes(total.review) ?? 0, 6);
      expect(parts.reduce((money, { review }) => money + (review.spend ?? 0n), 0n)).toBe(total.review.spend ?? 0n);
      expect(sum(parts.map(({ patches }) => patches))).toBe(total.patches);
    }
    expect(sum(Object.values(total.minutesByFate))).toBeCloseTo(totalMinutes(total.review) ?? 0, 6);
  });
  fc.assert(property, { seed: 17, numRuns: 150 });
});

test("never merged means known not to have merged, not open or silent", () => {
  expect(burdenOf(rows, COSTING)).toMatchObject({
    minutesByFate: { merged: 60, turned_down: 30, quiet: 20, open: 90 },
    neverMergedShare: 0.15,
    queueAge: { count: 1, median: 10 },
    daysToFirstReview: { count: 4, median: 2 },
    concentration: { reviewers: 3, busiestShare: 0.75, busiestThreeShare: 1, peopleForHalf: 1 },
  });
});

test("a period holds the versions posted in it", () => {
  expect(burdenOf(postedWithin(rows, day(20), day(90)), COSTING)).toMatchObject({
    postings: 2,
    queueAge: { count: 0 },
  });
});

test("the queue can be read at any past moment", () => {
  expect([1, 5, 95].map((days) => queuedAt(rows, day(days)).map((row) => row.queueAge))).toEqual([[1], [], [5]]);
});

test("with no series every figure is unknown", () => {
  expect(burdenOf([], COSTING)).toMatchObject({ neverMergedShare: null, concentration: { peopleForHalf: null } });
});

test("periods leave no gap, and grow with the span", () => {
  const labels = (days) => periodsCovering([day(days), day(0)]).periods.map((period) => period.label);
  expect(labels(10)).toEqual(["27 Apr", "4 May", "11 May"]);
  expect(labels(110)).toEqual(["May 2026", "Jun 2026", "Jul 2026", "Aug 2026"]);
  expect(labels(900).slice(0, 2)).toEqual(["Q2 2026", "Q3 2026"]);
});

test("a stray old date does not stretch the periods", () => {
  const dates = [day(-2000), ...Array.from({ length: 12 }, (_, index) => day(index))];
  expect(periodsCovering(dates).periods.map((period) => period.label)).toEqual([
    "Earlier",
    "27 Apr",
    "4 May",
    "11 May",
  ]);
});
