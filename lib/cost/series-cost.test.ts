import { describe, expect, test } from "vitest";
import { COSTING, day, entry, history, posting, reply } from "@/lib/testing/cost-history";
import { loggedSamples } from "./review-work";
import { costOfSeries, formatRatio } from "./series-cost";

const elapsed = (...postings) => costOfSeries(history(postings), COSTING).versions.map((version) => version.elapsed);
const writing = (more) => entry({ side: "generation", activity: "writing", ...more });

describe("elapsed days", () => {
  test("waiting, review and turnaround share out the series' life", () => {
    const replies = [reply(1, { from: "bot" }), reply(2, { from: "author" }), reply(3), reply(7)];
    expect(
      elapsed(posting(0, { replies, decidedAt: [day(8)] }), posting(9, { version: 2, decidedAt: [day(10)] })),
    ).toMatchObject([
      { turnaround: null, waiting: 3, underReview: 4 },
      { turnaround: 2, waiting: 1, underReview: 0 },
    ]);
  });

  test("an unanswered version was revised by its author, unless it was only resent", () => {
    expect(elapsed(posting(0), posting(1, { version: 2 }), posting(31, { version: 2 }))).toMatchObject([
      { waiting: 0, toFirstReview: null, stillWaiting: false },
      { turnaround: 1, waiting: 30 },
      { turnaround: 0, waiting: 69, underReview: null, stillWaiting: true },
    ]);
  });

  test("a review after the next version, or with a wrong clock, makes no negative time", () => {
    const next = posting(2, { version: 2, replies: [reply(1)] });
    expect(elapsed(posting(0, { replies: [reply(5)] }), next)).toMatchObject([
      { waiting: 0, underReview: null, toFirstReview: 5 },
      { turnaround: 2, waiting: 0 },
    ]);
  });
});

describe("effort", () => {
  const replies = [reply(1), reply(2), reply(3, { person: "bo", patch: null }), reply(4, { from: "author" })];

  test("mail gives an estimate, with each patch read once by each reviewer and huge ones capped", () => {
    const cost = costOfSeries(history([posting(0, { replies, lines: 9000 })]), COSTING);
    expect(cost.versions[0].work).toEqual({ mails: 3, words: 300, linesRead: 500 });
    expect(cost.review.minutes).toEqual({ measured: null, reported: null, estimated: 9 + 15 + 60 });
    expect([cost.timeRatio, cost.moneyRatio, cost.generation.spend]).toEqual([null, null, null]);
  });

  test("logged review minutes replace their own person's estimate, and checking a finding does not", () => {
    const logged = posting(0, { replies, entries: [entry({ minutes: 90, person: "ada" }), writing({ minutes: 15 })] });
    const cost = costOfSeries(history([logged]), COSTING);
    expect(cost.review.minutes).toEqual({ measured: null, reported: 90, estimated: 20 });
    expect(cost.timeRatio).toEqual({ value: 110 / 15, estimated: true, atMost: false });
    expect(loggedSamples(logged)).toMatchObject([{ mails: 2, minutes: 90 }]);

    const checked = posting(0, { replies, entries: [entry({ activity: "checking", minutes: 5 })] });
    expect(costOfSeries(history([checked]), COSTING).review.minutes).toMatchObject({ reported: 5, estimated: 48 });
    expect(loggedSamples(checked)).toEqual([]);
  });

  test("a version of unknown generation cost turns the ratio into an upper bound", () => {
    const versions = [posting(0, { entries: [writing({ minutes: 10 })] }), posting(1, { replies: [reply(2)] })];
    const { timeRatio } = costOfSeries(history(versions), COSTING);
    expect([formatRatio(timeRatio), timeRatio.estimated]).toEqual(["≈ 1 : 2 or less", true]);
  });

  test("money has a ratio only when all time and tokens have a price, and a model's running time has none", () => {
    const tokens = { input: 1_000_000, output: 0, cached: null };
    const entries = [writing({ activity: "drafting", minutes: 30, model: "Acme/M1", tokens }), entry({ minutes: 60 })];
    const series = history([posting(0, { entries })]);
    const hourlyRate = 100_000_000n;
    expect(costOfSeries(series, { ...COSTING, hourlyRate })).toMatchObject({
      generation: { spend: null, labour: null, unpricedModels: ["Acme/M1"] },
      moneyRatio: null,
    });
    const prices = new Map([["m1", { input: 2_000_000n, output: 0n, cached: null }]]);
    expect(costOfSeries(series, { ...COSTING, prices }).moneyRatio).toBeNull();
    expect(costOfSeries(series, { ...COSTING, prices, hourlyRate }).moneyRatio.value).toBe(50);
  });
});
