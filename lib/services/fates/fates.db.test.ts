import fc from "fast-check";
import { expect, it } from "vitest";
import { job as identityRules } from "@/lib/jobs/identity-rules.job";
import { job as threadMail } from "@/lib/jobs/thread-mail.job";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { apiAs } from "@/lib/testing/api";
import { bugIdOf, clusterOutline } from "@/lib/testing/clusters";
import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { drainJob, emptyDatabase, importFiles, testDatabase } from "@/lib/testing/database";
import { ADA, PATCH_TITLES, patchMail, pullRequestMail, replyMail, seriesMail } from "@/lib/testing/fates";
import { mboxText, type TestMail } from "@/lib/testing/mail";
import { OPERATOR } from "../actor";
import { changeClusters } from "../decisions/change-clusters";
import { clusterLineage } from "../lineage/cluster-lineage";
import { lifetimeQuerySchema, lifetimeReport } from "../lineage/lifetimes";
import { deleteItem } from "../removal/delete-item";
import { search } from "../search/search";
import { listSeries } from "../series/list-series";
import { getFate } from "./get-fate";

const db = testDatabase();
const [FREE, CACHE, COUNT] = PATCH_TITLES as [string, string, string];
const HASH = "abcdef0123456789abcdef0123456789abcdef01";
const REPORTED = `Reported-by: syzbot+${syzbotIdOf("alpha")}@syzkaller.appspotmail.com`;

const mail = (...mails: TestMail[]) => importFiles(db, { mbox: mboxText(mails) });
const bugs = (...lines: Parameters<typeof bugLines>[0]) => importFiles(db, { "a.jsonl": bugLines(lines) });
const seriesOf = (id: string) =>
  db.series.findFirstOrThrow({ where: { postings: { some: { rootMessageId: `${id}@example.org` } } } });
const alpha = async () => requireCluster(db, await bugIdOf(db, "alpha"));

it("links a posting, its repost, its pull request and its backport, in any order, and finds them by hash", async () => {
  const copy = (id: string, prefix: string, hour: number, message: string) =>
    patchMail(id, prefix, FREE, { from: `${id} <${id}@example.org>`, hour }, `From: ${ADA}\n\n${message}`);
  const steps = [
    () => mail(patchMail("a", "PATCH", FREE, {}, REPORTED)),
    () => mail(copy("repost", "PATCH", 20, "Free it.")),
    () => mail(pullRequestMail("pull", [FREE])),
    () => mail(copy("stable", "PATCH 6.1.y", 900, `commit ${HASH} upstream.`)),
    () => bugs({ name: "alpha" }),
  ];
  const property = fc.asyncProperty(fc.shuffledSubarray(steps, { minLength: steps.length }), async (order) => {
    await emptyDatabase(db);
    for (const step of order) await step();
    const { id } = await seriesOf("a");
    expect(await getFate(db, id)).toMatchObject({
      fate: "merged",
      patches: [{ commit: HASH }],
      related: [{ kind: "patches" }, { kind: "pull_request" }, { kind: "backport" }],
      trail: {
        steps: [{ count: 1 }, { count: 1 }, { count: 0 }, { count: 1 }],
        branches: [{ name: "6.1", standing: "unknown" }],
      },
    });
    expect((await getFate(db, (await seriesOf("pull")).id)).related.map((one) => one.id)).toContain(id);
    expect(await alpha()).toMatchObject({ status: "fixed", fixHash: HASH });
    const found = await search(db, OPERATOR, HASH.slice(0, 12));
    expect([found.clusters.length, found.series[0]?.id]).toEqual([1, id]);
  });
  await fc.assert(property, { seed: 16, numRuns: 4 });
});

it("keeps pull requests, merged work, answered work and stale work out of the queue", async () => {
  await mail(
    patchMail("old", "PATCH", "widget: an old idea", { hour: -24 * 70 }),
    patchMail("merged", "PATCH", FREE),
    patchMail("new", "PATCH", CACHE),
    patchMail("asked", "PATCH", COUNT),
    replyMail("why", "asked", "Why?"),
    pullRequestMail("pull", [FREE]),
  );
  const titles = async (state: "waiting" | "stale") =>
    (await listSeries(db, { state })).items.map(({ title, fate }) => [title, fate]);
  expect([await titles("waiting"), await titles("stale")]).toEqual([
    [[CACHE, "unknown"]],
    [["widget: an old idea", "unknown"]],
  ]);
});

it("lets what happened last win, and a commit above all", async () => {
  const api = await apiAs(db, "maintainer");
  await mail(patchMail("a", "PATCH", FREE));
  const { id } = await seriesOf("a");
  const askForChanges = async (on: string) => {
    await api("POST", `/postings/${id}/reviews`, { outcome: "changes_requested" });
    await db.review.updateMany({
      where: { createdAt: { gt: new Date("2026-04-01") } },
      data: { createdAt: new Date(on) },
    });
  };
  await askForChanges("2026-03-02T05:00Z");
  await mail(replyMail("r", "a", "Applied."));
  expect(await seriesOf("a")).toMatchObject({ state: "accepted", fate: "merged" });
  await api("POST", `/postings/${id}/reviews`, { outcome: "changes_requested", note: "It broke the build." });
  expect(await seriesOf("a")).toMatchObject({ state: "changes_requested", fate: "unknown" });
  await mail(pullRequestMail("pull", [FREE]));
  expect(await seriesOf("a")).toMatchObject({ state: "accepted", fate: "merged" });
});

it("overrules many fates at once, once, and undoes that", async () => {
  const api = await apiAs(db, "maintainer");
  await mail(
    patchMail("a", "PATCH", FREE, {}, REPORTED),
    replyMail("r", "a", "Applied."),
    patchMail("b", "PATCH", CACHE),
  );
  await bugs({ name: "alpha" });
  const ids = [(await seriesOf("a")).id, (await seriesOf("b")).id];
  const overrule = async () => (await api("POST", "/fate-decisions", { ids, fate: "not_merged" })).json();
  const standing = async () => [(await seriesOf("a")).fate, (await seriesOf("b")).fate, (await alpha()).status];
  const { fateDecisionId } = await overrule();
  expect([await overrule(), await standing()]).toEqual([
    { fateDecisionId: null, count: 0 },
    ["not_merged", "not_merged", "open"],
  ]);
  await api("POST", `/fate-decisions/${fateDecisionId}/undo`, {});
  expect(await standing()).toEqual(["merged", "unknown", "fixed"]);
  expect((await api("POST", `/fate-decisions/${fateDecisionId}/undo`, {})).status).toBe(409);
});

it("fixes a bug by the one patch that names it, whatever became of its series", async () => {
  await bugs({ name: "alpha" });
  const series = seriesMail("a").map((one) =>
    one.id === "a2" ? patchMail("a2", "PATCH v1 2/3", CACHE, { under: ["a"] }, REPORTED) : one,
  );
  await mail(...series, replyMail("r", "a1", "Applied."));
  expect(await alpha()).toMatchObject({ status: "fix_pending" });
  await mail(replyMail("s", "a2", "Applied."));
  expect([(await alpha()).status, (await seriesOf("a")).fate]).toEqual(["fixed", "partly_merged"]);
});

it("fixes the bugs that a cover letter names, and does not take them for one", async () => {
  await bugs({ name: "alpha" }, { name: "beta" });
  const [cover, ...patches] = seriesMail("a");
  const body = `${REPORTED}\n${REPORTED.replace(syzbotIdOf("alpha"), syzbotIdOf("beta"))}\n`;
  await mail({ ...cover!, body }, ...patches, replyMail("r", "a", "Applied."));
  expect(await clusterOutline(db)).toEqual(["fixed: alpha", "fixed: beta"]);
});

it("holds a named fix as pending until it is sighted, and again when that mail is deleted", async () => {
  await bugs({ name: "alpha", fixCommits: [{ title: FREE }], fixEvidence: "command" });
  await mail(patchMail("a", "PATCH", FREE));
  const standing = async () => [(await alpha()).status, (await seriesOf("a")).fate];
  expect(await standing()).toEqual(["fix_pending", "unknown"]);
  await mail(pullRequestMail("pull", [`net: ${FREE}`]));
  expect(await standing()).toEqual(["fixed", "merged"]);
  await deleteItem(
    db,
    OPERATOR,
    { kind: "mail", messageId: "pull@example.org" },
    { preview: false, withOthersWork: false, withReplies: false },
  );
  expect(await standing()).toEqual(["fix_pending", "unknown"]);
});

it("keeps apart two commits that share only a title, also in data from older rules", async () => {
  const fixedBy = (name: string, digit: string, date: string) => ({
    name,
    fixCommits: [{ hash: digit.repeat(40), title: FREE, date }],
  });
  await bugs(
    fixedBy("alpha", "1", "2020-11-19"),
    fixedBy("beta", "1", "2020-11-19"),
    fixedBy("gamma", "2", "2022-11-02"),
  );
  const apart = ["fixed: alpha + beta", "fixed: gamma"];
  expect(await clusterOutline(db)).toEqual(apart);
  await db.bug.updateMany({ data: { clusterId: (await alpha()).id } });
  await drainJob(db, identityRules);
  expect(await clusterOutline(db)).toEqual(apart);
});

it.each(["open", "closed"] as const)(
  "takes the fix of a bug that is merged into a cluster once set %s by hand",
  async (status) => {
    await bugs({ name: "alpha" }, { name: "beta", fixCommits: [{ hash: HASH }] });
    const ids = [await bugIdOf(db, "alpha"), await bugIdOf(db, "beta")];
    const change = { action: "status", reason: "Checked", preview: false } as const;
    await changeClusters(db, OPERATOR, {
      ...change,
      ids: ids.slice(0, 1),
      status: status === "open" ? "closed" : "open",
    });
    await changeClusters(db, OPERATOR, { ...change, ids: ids.slice(0, 1), status });
    await changeClusters(db, OPERATOR, { ids, action: "merge", preview: false });
    expect(await alpha()).toMatchObject({ status: "fixed", fixHash: HASH });
    await changeClusters(db, OPERATOR, { ...change, ids: ids.slice(0, 1), status });
    expect(await alpha()).toMatchObject({ status });
  },
);

it("gives a cluster with several fixes one time to fix", async () => {
  const fixCommits = ["2025-03-01", "2025-03-29"].map((date, index) => ({
    hash: `${index + 1}`.repeat(40),
    title: `part ${index}`,
    date,
  }));
  await bugs({ name: "alpha", fixCommits });
  const { clusters } = await lifetimeReport.exact(db, lifetimeQuerySchema.parse({}));
  expect([(await clusterLineage(db, await alpha())).spans.toFix, clusters.items[0]?.toFix]).toEqual([28, 28]);
});

it("reads mail that older rules stored again", async () => {
  await mail(patchMail("a", "PATCH", FREE), pullRequestMail("pull", [FREE]));
  await db.$executeRaw`UPDATE "Message" SET "rulesVersion" = 1, summary = (summary::jsonb - 'claims' - 'isPull')::json`;
  await db.sighting.deleteMany();
  await db.patch.updateMany({ data: { titleKey: "", fate: "unknown" } });
  await db.series.updateMany({ data: { fate: "unknown" } });
  await drainJob(db, threadMail);
  expect([(await seriesOf("a")).fate, await db.patch.count({ where: { titleKey: "" } })]).toEqual(["merged", 0]);
});
