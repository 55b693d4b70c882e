import fc from "fast-check";
import { expect, test } from "vitest";
import { burdenOf } from "@/lib/cost/burden";
import { burdenParts } from "@/lib/cost/burden-parts";
import { totalMinutes } from "@/lib/cost/ledger";
import { periodsCovering } from "@/lib/cost/periods";
import { costOfSeries } from "@/lib/cost/series-cost";
import { sum } from "@/lib/cost/statistics";
import { queueAgesAt, seriesBurdens, sumsByGroup } from "@/lib/db/queries/burden";
import { replaceParts } from "@/lib/db/queries/burden-parts";
import { FATES } from "@/lib/fates/fate";
import { COSTING, day, entry, history, posting, reply } from "@/lib/testing/cost-history";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { mboxText } from "@/lib/testing/mail";

const db = testDatabase();
const SCOPE = { isSample: false, asOf: COSTING.asOf };

/** Stores invented histories in place of the last ones, on postings that are there only to be pointed at. */
async function store(histories) {
  if ((await db.posting.count()) === 0) {
    const mails = Array.from({ length: 18 }, (_, n) => ({ id: `p${n}`, subject: `[PATCH] p${n}` }));
    await importFiles(db, { "list.mbox": mboxText(mails) });
  }
  const ids = (await db.posting.findMany()).map(({ id }) => id);
  const parts = histories.flatMap(({ postings, ...series }, id) =>
    burdenParts({ ...series, id, postings: postings.map((one) => ({ ...one, id: ids.pop() })) }, COSTING),
  );
  await db.burdenPart.deleteMany();
  await replaceParts(
    db,
    [],
    parts.map((part) => ({ ...part, kind: "patches", isSample: false, fingerprint: "" })),
  );
}

/** By the names of the groups that start with `kind`. */
async function burdens(kind, filter = {}, periodStarts = []) {
  const { figures, tallies } = await sumsByGroup(db, { ...SCOPE, ...filter }, periodStarts);
  return Object.fromEntries(
    figures
      .filter(({ group }) => group.startsWith(kind))
      .map((one) => [
        one.group.split(" ").at(-1),
        burdenOf(
          COSTING,
          one,
          tallies.filter(({ group }) => group === one.group),
        ),
      ]),
  );
}

const patchesIn = (...names) => names.map((subsystem, index) => ({ number: index + 1, lines: 100, subsystem }));
const reviewed = (days, minutes, person, more = {}) =>
  posting(days, { decidedAt: [day(days + 2)], entries: [entry({ minutes, person })], ...more });
const FOUR_SERIES = [
  history([reviewed(0, 60, "ada", { patches: patchesIn("net", "usb", "usb") })], { fate: "merged", isWaiting: false }),
  history([reviewed(10, 30, "bo")], { fate: "not_merged", isWaiting: false }),
  history([reviewed(20, 20, "cy")], { isWaiting: false }),
  history([reviewed(80, 90, "ada", { patches: [] }), posting(90, { version: 2, patches: [] })]),
];

async function minutesBySubsystem(histories) {
  await store(histories);
  const groups = Object.entries(await burdens("subsystem"));
  return Object.fromEntries(groups.map(([name, { review }]) => [name, totalMinutes(review) ?? 0]));
}

test("time that names no patch is shared evenly among a series' patches", async () => {
  expect(await minutesBySubsystem(FOUR_SERIES)).toEqual({ "(none)": 90, net: 70, usb: expect.closeTo(40) });
});

test("a reviewer's time, logged or not, goes to the patches that they answered", async () => {
  const replies = [reply(1, { patch: 1 }), reply(1, { person: "bo", patch: 2 })];
  const version = posting(0, {
    patches: patchesIn("can", "net", "gpio"),
    replies,
    entries: [entry({ minutes: 7, person: "bo" })],
  });
  expect(await minutesBySubsystem([history([version])])).toEqual({ can: 20, net: 7, gpio: 0 });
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

test("subsystems, fates, periods and rows each add up to what the series' own pages say", async () => {
  const property = fc.asyncProperty(fc.array(anyHistory, { minLength: 1, maxLength: 6 }), async (histories) => {
    await store(histories);
    const costs = histories.map((one) => costOfSeries(one, COSTING));
    const minutes = sum(costs.map(({ review }) => totalMinutes(review) ?? 0));
    const spendOf = (all) => all.reduce((money, { review }) => money + (review.spend ?? 0n), 0n);
    const versions = histories.flatMap(({ postings }) => postings);
    const starts = periodsCovering(versions.map(({ postedAt }) => postedAt)).periods.map(({ from }) => from);
    for (const kind of ["total", "subsystem", "period"]) {
      const parts = Object.values(await burdens(kind, {}, starts));
      expect(sum(parts.map(({ review }) => totalMinutes(review) ?? 0))).toBeCloseTo(minutes, 6);
      expect(sum(parts.flatMap(({ minutesByFate }) => Object.values(minutesByFate)))).toBeCloseTo(minutes, 6);
      expect(spendOf(parts)).toBe(spendOf(costs));
      expect(sum(parts.map(({ patches }) => patches))).toBe(sum(versions.map(({ patches }) => patches.length)));
    }
    const { items } = await seriesBurdens(db, SCOPE, { sort: "id", order: "asc", known: [], skip: 0, take: null });
    expect(items.map((row) => row.reviewMinutes ?? 0)).toEqual(
      costs.map(({ review }) => expect.closeTo(totalMinutes(review) ?? 0, 6)),
    );
  });
  await fc.assert(property, { seed: 17, numRuns: 25 });
});

test("never merged means known not to have merged, not open or silent", async () => {
  await store(FOUR_SERIES);
  expect((await burdens("total")).total).toMatchObject({
    minutesByFate: { merged: expect.closeTo(60), turned_down: 30, quiet: 20, open: 90 },
    neverMergedShare: 0.15,
    queueAge: { count: 1, median: 10 },
    daysToFirstReview: { count: 4, median: 2 },
    concentration: { reviewers: 3, busiestShare: 0.75, busiestThreeShare: 1, peopleForHalf: 1 },
  });
});

test("a period holds the versions posted in it, and the queue can be read at any past moment", async () => {
  await store(FOUR_SERIES);
  expect((await burdens("total", { from: day(20), until: day(90) })).total).toMatchObject({
    postings: 2,
    queueAge: { count: 0 },
  });
  const queues = await queueAgesAt(db, SCOPE, [1, 5, 95].map(day));
  expect(queues.map(({ queueAge }) => queueAge.median)).toEqual([1, null, 5]);
});

test("with no series every figure is unknown", () => {
  expect(burdenOf(COSTING)).toMatchObject({ neverMergedShare: null, concentration: { peopleForHalf: null } });
});
