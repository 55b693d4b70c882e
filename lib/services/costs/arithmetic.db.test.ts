import fc from "fast-check";
import { expect, test } from "vitest";
import { API_ROOT, FROM_PAGE_HEADER, REPEAT_HEADER } from "@/lib/api/address";
import { dispatch } from "@/lib/api/dispatch";
import { totalMinutes } from "@/lib/cost/ledger";
import { loadModelResults } from "@/lib/services/candidates/model-results";
import { staleMailSources } from "@/lib/services/postings/stale-sources";
import { apiAs, apiSignedIn } from "@/lib/testing/api";
import { useAfterFreeLog } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase, testUser } from "@/lib/testing/database";
import { mboxText, patchBody, sampleDiff } from "@/lib/testing/mail";
import { tableDigests } from "@/lib/testing/table-digests";
import { burdenReport } from "./burden-report";
import { burdenSeries, burdenSeriesSchema } from "./burden-series";
import { seriesCost } from "./series-cost";

const db = testDatabase();

const TITLE = "net: widget: free it";
const hundredWords = `${"word ".repeat(100)}\n`;
const replyTo = (id: string, from: string, hour = 5) => ({
  id: `${id}-${hour}`,
  subject: "Re: [PATCH] it",
  under: [id],
  from,
  hour,
  body: hundredWords,
});
const json = async (reply: Promise<Response>) => (await reply).json();

/** Each reviewer's mail is estimated at 8.24 minutes. */
async function answeredBy(...reviewers: string[]) {
  const replies = reviewers.map((from, index) => replyTo("v1", from, 5 + index));
  await importFiles(db, { "list.mbox": mboxText([{ id: "v1", subject: `[PATCH] ${TITLE}` }, ...replies]) });
  return (await db.posting.findFirstOrThrow()).id;
}

test("logged minutes replace the estimate for their own person's addresses, and no other", async () => {
  const id = await answeredBy("Rex <rex@work.example>", "Sue <sue@example.org>");
  const rex = apiSignedIn(db, await testUser(db));
  await rex("POST", `/postings/${id}/reviews`, { outcome: "changes_requested", minutes: 2 });
  expect((await seriesCost(db, id)).review.minutes).toMatchObject({ reported: 2, estimated: 16.48 });
  await rex("PATCH", "/account", { addresses: "Rex@Work.example" });
  expect((await burdenReport(db, {})).total).toMatchObject({
    review: { minutes: { reported: 2, estimated: 8.24 } },
    concentration: { reviewers: 2 },
  });
  const other = apiSignedIn(db, await testUser(db, "viewer"));
  expect((await other("PATCH", "/account", { addresses: ["rex@work.example"] })).status).toBe(409);
});

test("a namesake's review counts, and the author's reply from an address that the patch gives does not", async () => {
  const body = `From: Ada Author <ada@home.example>\n\n${patchBody()}`;
  const replies = [
    replyTo("v1", "Ada Author <ada@home.example>", 5),
    replyTo("v1", "Ada Author <another@example.org>", 6),
  ];
  await importFiles(db, { "list.mbox": mboxText([{ id: "v1", subject: `[PATCH] ${TITLE}`, body }, ...replies]) });
  expect(await db.message.findMany({ where: { sender: "reviewer" } })).toMatchObject([
    { fromAddress: "another@example.org" },
  ]);
});

test("nothing refits by itself, and a fit holds one person's minutes against their own mail", async () => {
  const mails = Array.from({ length: 10 }, (_, n) => [
    { id: `p${n}`, subject: `[PATCH] fix ${n}`, from: `a${n}@example.org` },
    replyTo(`p${n}`, "test.maintainer@example.org", 5),
    replyTo(`p${n}`, "sue@example.org", 6),
  ]);
  await importFiles(db, { "list.mbox": mboxText(mails.flat()) });
  const [me, admin] = [apiSignedIn(db, await testUser(db)), await apiAs(db, "admin")];
  for (const { id } of await db.posting.findMany())
    await me("POST", `/postings/${id}/reviews`, { outcome: "accepted", minutes: 2 * 8.24 });
  const estimated = async () => (await burdenReport(db, {})).total.review.minutes.estimated;
  expect(await estimated()).toBeCloseTo(82.4);
  expect(await json(admin("GET", "/settings/costs/refit"))).toMatchObject({
    people: 1,
    fitted: { estimatedMinutes: expect.closeTo(164.8) },
  });
  await admin("PUT", "/settings/costs", { ...(await json(admin("GET", "/settings/costs"))), refit: true });
  expect(await estimated()).toBeCloseTo(164.8);
});

test("attaching a diff again, or a next version, leaves others' figures, its model's costs and the title", async () => {
  const [clusterId] = (await importFiles(db, { log: useAfterFreeLog("alpha") })).bugIds;
  const [ada, bo] = [apiSignedIn(db, await testUser(db)), apiSignedIn(db, await testUser(db, "maintainer", "Bo"))];
  const first = { clusterId, title: TITLE, text: sampleDiff() };
  const { postingId } = await json(ada("POST", "/series", { ...first, model: "alpha", minutes: 10 }));
  await ada("POST", "/series", { ...first, model: "alpha", minutes: 12 });
  await bo("POST", "/series", { ...first, model: "other", minutes: 3 });
  await bo("POST", "/series", {
    clusterId,
    previousPostingId: postingId,
    text: sampleDiff(undefined, "put();"),
    model: "beta",
    minutes: 5,
  });
  expect(await db.series.findMany()).toMatchObject([{ title: TITLE, version: 2, aiDisclosed: true }]);
  const { models } = await loadModelResults(db, { page: 1, perPage: 10 });
  expect(models.map(({ model, generation }) => [model, generation.minutes])).toEqual([
    ["alpha", 15],
    ["beta", 5],
  ]);
});

test("a mailed series that discloses a model is among the AI patches, though it fixes no known crash", async () => {
  const body = patchBody("Free it.\n\nAssisted-by: Acme:acme-2");
  await importFiles(db, { "list.mbox": mboxText([{ id: "v1", subject: `[PATCH] ${TITLE}`, body }]) });
  expect((await loadModelResults(db, { page: 1, perPage: 10 })).models).toMatchObject([
    { model: "acme-2", candidates: 1 },
  ]);
});

test("whatever is sent twice in a row is recorded once", async () => {
  const id = await answeredBy("sue@example.org");
  const actor = await testUser(db);
  const requests = fc.oneof(
    fc
      .record({ outcome: fc.constantFrom("accepted", "rejected"), minutes: fc.nat(9) })
      .map((body) => ["reviews", body]),
    fc.record({ activity: fc.constant("writing"), minutes: fc.nat(9) }).map((body) => ["cost-entries", body]),
    fc
      .record({
        text: fc.constantFrom("Leaks.", "Races."),
        severity: fc.constant("low"),
        findingClass: fc.constant("other"),
      })
      .map((body) => ["findings", body]),
  );
  const property = fc.asyncProperty(requests, fc.option(fc.uuid()), async ([path, body], key) => {
    const headers = { [FROM_PAGE_HEADER]: "1", ...(key && { [REPEAT_HEADER]: key }) };
    const send = () =>
      json(
        dispatch(
          new Request(`http://oopsdesk.test${API_ROOT}/postings/${id}/${path}`, {
            method: "POST",
            headers,
            body: JSON.stringify(body),
          }),
          db,
          async () => actor,
        ),
      );
    const [first, beside] = await Promise.all([send(), send()]);
    const stored = await tableDigests(db);
    expect([beside, await send()]).toEqual([first, first]);
    expect(first).not.toHaveProperty("error");
    expect(await tableDigests(db)).toEqual(stored);
  });
  await fc.assert(property, { seed: 17, numRuns: 8 });
});

test("a review that was withdrawn can be recorded again", async () => {
  const path = `/postings/${await answeredBy()}/reviews`;
  const api = await apiAs(db, "maintainer");
  await api("DELETE", `/reviews/${(await json(api("POST", path, { outcome: "accepted" }))).id}`);
  await api("POST", path, { outcome: "accepted" });
  expect(await db.review.count()).toBe(1);
});

test("an edited row with no id is asked about, and a figure given as n/a is noted", async () => {
  await answeredBy();
  const sheetOf = (...rows: string[]) =>
    ["Series,Side,Date,Minutes,Cost,Cost id", ...rows.map((row) => `${TITLE},review,${row}`)].join("\n");
  const first = await importFiles(db, { sheet: sheetOf("2026-03-03,30,,", "2026-03-20,n/a,2,") });
  expect(first).toMatchObject({
    added: 2,
    notes: [{ line: 3, reason: 'Minutes is "n/a", so it went in as unknown.' }],
  });
  for (const edited of ["2026-03-03,45,,", "2026-03-04,30,,"]) {
    const { rejections } = await importFiles(db, { sheet: sheetOf(edited, "2026-03-20,n/a,2,") });
    expect(rejections).toMatchObject([{ line: 2, reason: expect.stringContaining("looks like an edit") }]);
  }
  expect(await importFiles(db, { later: sheetOf("2026-03-10,30,,", "2026-03-03,45,,another") })).toMatchObject({
    added: 2,
  });
});

test("stored money keeps its currency", async () => {
  const id = await answeredBy();
  const admin = await apiAs(db, "admin");
  const settings = { ...(await json(admin("GET", "/settings/costs"))), hourlyRate: "100" };
  await admin("PUT", "/settings/costs", settings);
  await admin("POST", "/prices", { model: "acme", input: 1, output: 1 });
  await admin("POST", `/postings/${id}/cost-entries`, { activity: "writing", money: 100 });
  await admin("POST", `/postings/${id}/cost-entries`, { activity: "writing", model: "acme", inputTokens: 1e6 });
  expect((await json(admin("PUT", "/settings/costs", { ...settings, currency: "JPY" }))).error.message).toContain(
    "is in USD",
  );
  await admin("PUT", "/settings/costs", { ...settings, currency: "JPY", hourlyRate: "15000" });
  expect(await seriesCost(db, id)).toMatchObject({
    generation: { spend: null, otherCurrencies: ["USD"], unpricedModels: ["acme"], fullyPriced: false },
    entries: [{ spendMicros: 100_000_000n, currency: "USD" }, { spendMicros: null }],
  });
  await admin("PUT", "/settings/costs", settings);
  expect((await seriesCost(db, id)).generation.spend).toBe(101_000_000n);
});

test("an outcome recorded long after an unanswered patch gives no time to first review", async () => {
  const id = await answeredBy();
  await (await apiAs(db, "maintainer"))("POST", `/postings/${id}/reviews`, { outcome: "rejected" });
  await db.review.updateMany({ data: { createdAt: new Date("2026-08-30") } });
  expect((await burdenReport(db, {})).total.daysToFirstReview.count).toBe(0);
});

test("each figure of the report equals that of the rows that its filter lists", async () => {
  const mails = Array.from({ length: 12 }, (_, n) => [
    {
      id: `p${n}`,
      subject: `[PATCH] fix ${n}`,
      hour: 50 * n,
      body: patchBody("Why.", sampleDiff(n % 3 ? "net/can/raw.c" : "fs/ext4/inode.c")),
    },
    ...(n % 4 ? [replyTo(`p${n}`, "sue@example.org", 50 * n + 40 * (n % 5))] : []),
  ]);
  await importFiles(db, { "list.mbox": mboxText(mails.flat()) });
  const { periods, subsystems } = await burdenReport(db, {});
  const listed = async (query: object) =>
    (await burdenSeries.exact(db, { ...burdenSeriesSchema.parse({}), ...query })).items;
  const lastDay = (until: Date) => new Date(+until - 86_400_000);
  const figures = [
    ...periods.map((period) => [period, { from: period.from, to: lastDay(period.until) }] as const),
    ...subsystems.map((one) => [one, { subsystem: [one.subsystem] }] as const),
  ];
  for (const [figure, filter] of figures) {
    const rows = await listed(filter);
    expect(rows).toHaveLength(figure.series);
    expect(rows.reduce((minutes, row) => minutes + (row.reviewMinutes ?? 0), 0)).toBeCloseTo(
      totalMinutes(figure.review) ?? 0,
    );
    expect(await listed({ ...filter, known: "daysToFirstReview" })).toHaveLength(figure.daysToFirstReview.count);
  }
  const queues = await Promise.all(
    periods.map(async ({ until }) => (await listed({ queuedOn: lastDay(until) })).length),
  );
  expect(queues).toEqual(periods.map(({ queueAge }) => queueAge.count));
  expect(Math.min(...queues)).toBeGreaterThan(0);
});

test("with a source that has been failing, waits run on to today and the data is called stale", async () => {
  await answeredBy();
  const lastSuccessAt = new Date(Date.now() - 20 * 86_400_000);
  expect((await burdenReport(db, {})).asOf).toEqual(new Date("2026-03-02"));
  await db.source.create({
    data: { key: "list", config: { kind: "public-inbox", path: "/srv/list" }, intervalMinutes: 15, lastSuccessAt },
  });
  expect(+(await burdenReport(db, {})).asOf).toBeGreaterThan(+lastSuccessAt);
  expect(await staleMailSources(db)).toMatchObject([{ since: lastSuccessAt }]);
});
