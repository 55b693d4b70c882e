import { expect, test } from "vitest";
import { threadPendingMail } from "@/lib/services/mail/pending-mail";
import { apiAs } from "@/lib/testing/api";
import { demoCluster, demoDiff, submitted } from "@/lib/testing/candidates";
import { syzbotIdOf } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { type SampleMail, sampleMailbox } from "@/lib/testing/syzbot-samples";

const db = testDatabase();
const EXTID = syzbotIdOf("demo_poll");
const GUARD = demoDiff("demo_poll", "if (!d)", "\treturn 0;");
const FIX = demoDiff("demo_sendmsg_destroy", "cancel_work_sync(&d->work);");
const STOPPED = { runs: 5, crashes: 0, controlRuns: 5, controlCrashes: 5 };
const FIXED = { fixCommits: [{ hash: "f".repeat(40), title: "demo: cancel the work" }] };

async function desk(fields = {}) {
  const id = await demoCluster(db, "demo_poll", fields);
  const api = await apiAs(db, "maintainer");
  const read = async (path: string) => (await api("GET", path)).json();
  return { id, api, read, list: () => read(`/clusters/${id}/candidates`) };
}

const mail = (fields: SampleMail): SampleMail => ({
  extid: EXTID,
  subject: "Re: [syzbot] KASAN: slab-use-after-free Read in demo_poll",
  ...fields,
});
const answer = (id: string, opening: string, patch = "patch: https://dashboard.example/x/patch.diff\n") =>
  mail({
    id: `${id}-result`,
    inReplyTo: id,
    body: `Hello,\n\nsyzbot has tested the proposed patch ${opening}\n\nTested on:\n\ncommit: aaaa1111 Merge\n${patch}`,
  });

test("shows rivals with their stacks, warnings, tests and twins", async () => {
  const { id, api, list } = await desk();
  await submitted(api, id, {
    title: "guard",
    patch: GUARD,
    hypothesis: "d may be gone",
    model: "small",
    testRuns: [STOPPED],
  });
  await submitted(api, id, { title: "cancel", patch: FIX });
  await submitted(api, id, { title: "cancel too", patch: FIX.replace("-1,2 +1,", "-90,2 +90,") });
  await submitted(api, id, { title: "cancel elsewhere", patch: demoDiff("demo_open", "cancel_work_sync(&d->work);") });
  const [guard, cancel, twin, elsewhere] = (await list()).candidates;
  expect(guard).toMatchObject({
    hypothesis: "d may be gone",
    model: "small",
    warnings: [{ rule: "early-return" }],
    test: { result: "stopped" },
    verdicts: [],
  });
  expect(cancel).toMatchObject({
    identicalTo: [twin.postingId],
    warnings: [],
    test: { result: "not_run" },
    cost: { generation: { tokens: null } },
  });
  expect(cancel.contacts).toContainEqual({ kind: "free", level: "function", names: ["demo_sendmsg_destroy"] });
  expect(elsewhere.identicalTo).toEqual([]);
});

test("syzbot's answer finds its candidate by the diff, whichever arrives first, and an unpatched run is its control", async () => {
  const { id, api, list } = await desk();
  await importFiles(db, { "a.mbox": sampleMailbox(answer("ask", "and the reproducer did not trigger any issue:")) });
  await submitted(api, id, { title: "cancel", patch: FIX });
  expect((await list()).candidates[0].test.result).toBe("not_run");
  await importFiles(db, {
    "b.mbox": sampleMailbox(mail({ id: "ask", from: "Dev <dev@example.org>", body: `#syz test\n\n${FIX}` })),
  });
  expect((await list()).candidates[0].test.result).toBe("uncontrolled");
  const control = answer(
    "plain",
    "but the reproducer is still triggering an issue:\nKASAN: slab-use-after-free Read in demo_poll",
    "",
  );
  await importFiles(db, { "c.mbox": sampleMailbox(control) });
  expect((await list()).candidates[0].test.result).toBe("stopped");
});

test("a verdict puts its minutes in the ledger, and withdrawing it restores the one before", async () => {
  const { id, api, list } = await desk();
  const path = await submitted(api, id, { patch: GUARD, testRuns: [STOPPED] });
  await api("POST", `${path}/verdicts`, { verdict: "helpful", minutes: 4 });
  const { verdictId } = await (await api("POST", `${path}/verdicts`, { verdict: "incorrect", minutes: "1h" })).json();
  expect((await list()).candidates[0]).toMatchObject({
    test: { result: "stopped" },
    verdicts: [{ verdict: "incorrect" }, {}],
    cost: { review: { minutes: 64 } },
  });
  await api("DELETE", `/candidate-verdicts/${verdictId}`);
  expect((await list()).candidates[0]).toMatchObject({
    verdicts: [{ verdict: "helpful" }],
    cost: { review: { minutes: 4 } },
  });
});

test("compares a candidate with the real fix once that is known", async () => {
  const { id, api, list } = await desk(FIXED);
  await submitted(api, id, { patch: GUARD });
  expect(await list()).toMatchObject({ fix: { merged: true, diff: null }, candidates: [{ likeness: null }] });
  const posted = mail({
    id: "fix",
    from: "Dev <dev@example.org>",
    to: "list@example.org",
    subject: "[PATCH] demo: cancel the work",
    body: `Why.\n---\n${FIX}`,
  });
  await importFiles(db, { "fix.mbox": sampleMailbox(posted) });
  expect(await list()).toMatchObject({
    fix: { diff: FIX, diffSource: "mail" },
    candidates: [{ likeness: "file", merged: false }],
  });
});

test("the download has the known trailers and no sign-off, and the test mail goes to the bug's address", async () => {
  const { id, api, read } = await desk({ causeCommit: { hash: "c".repeat(40), title: "demo: add a work item" } });
  const path = await submitted(api, id, { title: "demo: cancel the work", patch: FIX, model: "small" });
  const text = await (await api("GET", `${path}/patch`)).text();
  expect(text.match(/^(?:[\w-]+-by|Fixes|Closes): .*/gm)).toEqual([
    "Assisted-by: LLM",
    'Fixes: cccccccccccc ("demo: add a work item")',
    `Reported-by: syzbot+${EXTID}@syzkaller.appspotmail.com`,
    `Closes: https://syzkaller.appspot.com/bug?extid=${EXTID}`,
  ]);
  expect(await read(`${path}/syz-test`)).toMatchObject({
    to: [{ address: `syzbot+${EXTID}@syzkaller.appspotmail.com` }],
    body: `#syz test\n\n${FIX}`,
  });
});

test("a model's cost per merged fix includes its failures, and untested is not failed", async () => {
  const { id, api, read } = await desk();
  await db.modelPrice.create({ data: { model: "small", currency: "USD", inputMicros: 1_000_000n, outputMicros: 0n } });
  const good = await submitted(api, id, {
    title: "demo: cancel the work",
    patch: FIX,
    model: "Vendor/Small",
    cost: { money: "3" },
    testRuns: [STOPPED],
  });
  await submitted(api, id, { patch: GUARD, model: "small", cost: { inputTokens: 2_000_000 } });
  await api("POST", `${good}/verdicts`, { verdict: "plausible", minutes: 12 });
  const spent = {
    side: "generation",
    activity: "drafting",
    basis: "measured",
    model: "small",
    inputTokens: 500_000,
    actorName: "A",
  } as const;
  await db.draftRun.create({
    data: { bugId: id, model: "small", status: "exhausted", actorName: "A", costEntries: { create: spent } },
  });
  await demoCluster(db, "demo_poll", FIXED);
  await threadPendingMail(db);
  expect((await read("/models")).models).toMatchObject([
    {
      ...{ model: "small", candidates: 2, tested: 1, stopped: 1, judged: 1, plausible: 1, merged: 1, fruitlessRuns: 1 },
      perMergedFix: { generation: { moneyMicros: "5500000" }, review: { minutes: 12, moneyMicros: null } },
    },
  ]);
});
