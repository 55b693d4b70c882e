import { expect, it } from "vitest";
import { job } from "@/lib/jobs/suggestions.job";
import { writeSetting } from "@/lib/services/settings";
import { type ApiCaller, apiAs } from "@/lib/testing/api";
import { storyMail as mail, STORIES } from "@/lib/testing/bug-stories";
import { bugLines } from "@/lib/testing/crash-logs";
import { drainJob, importFiles, testDatabase } from "@/lib/testing/database";
import { mboxText, type TestMail } from "@/lib/testing/mail";
import { runCli } from "@/lib/testing/run-cli";
import { INDEX_STATE } from "./stored-index";

const db = testDatabase();
const [{ crash, fix, rival, words, bystander }] = STORIES;
const BO = "Bo Builder <bo@example.org>";

async function load(files: Record<string, string>) {
  expect((await importFiles(db, files)).rejections).toEqual([]);
  await drainJob(db, job);
}

const loadMail = (...mails: TestMail[]) => load({ "list.mbox": mboxText(mails) });
const loadCrash = () => load({ "bugs.jsonl": bugLines([{ name: "a", ...crash, report: crash.text }]) });
const postingOf = async (id: string) =>
  (await db.patch.findFirstOrThrow({ where: { messageId: `${id}@example.org` } })).postingId;
const newModel = () =>
  writeSetting(db, INDEX_STATE, { ...INDEX_STATE.fallback, revision: 99 }).then(() => drainJob(db, job));

async function call(api: ApiCaller, ...request: Parameters<ApiCaller>) {
  const reply = await api(...request);
  expect(reply.status, await reply.clone().text()).toBe(200);
  return reply.json();
}

it.each(["crash", "patch"])("suggests a fix once for all its versions when the %s comes first", async (first) => {
  if (first === "crash") await loadCrash();
  await loadMail(
    mail("v1", fix),
    mail("v2", fix, { subject: `[PATCH v2] ${fix.title}`, hour: 120 }),
    mail("other", bystander),
  );
  await loadCrash();
  const api = await apiAs(db, "viewer");
  const { id } = await db.cluster.findFirstOrThrow();
  expect((await call(api, "GET", `/clusters/${id}/likely-fixes`)).items).toMatchObject([
    { patch: { title: fix.title, version: 2 } },
  ]);
  expect(await call(api, "GET", `/series/${await postingOf("v1")}/matches`)).toMatchObject({
    bugs: [{ cluster: { id } }],
    rivals: [],
  });
  expect(await db.candidate.count()).toBe(0);
});

it("keeps an answer to a fix through new versions and a new model, and takes it back exactly", async () => {
  await loadCrash();
  await loadMail(mail("v1", fix));
  const api = await apiAs(db, "maintainer");
  const path = `/clusters/${(await db.cluster.findFirstOrThrow()).id}/likely-fixes`;
  const answer = async (answer: string) => {
    await call(api, "PUT", `${path}/${await postingOf("v1")}`, { answer });
    return [(await call(api, "GET", path)).items.length, (await db.cluster.findFirstOrThrow()).status];
  };
  expect(await answer("accepted")).toEqual([0, "fix_pending"]);
  expect(await answer("open")).toEqual([1, "open"]);
  expect(await answer("rejected")).toEqual([0, "open"]);
  const { createdAt } = await db.fixSuggestion.findFirstOrThrow();
  await loadMail(mail("v2", fix, { subject: `[PATCH v2] ${fix.title}`, hour: 120 }));
  await newModel();
  expect((await call(api, "GET", path)).items).toEqual([]);
  expect(await db.fixSuggestion.count({ where: { createdAt } })).toBe(1);
  expect(await answer("open")).toEqual([1, "open"]);
});

it("shows rivals on both series, but no repost or backport, and drafts a reply to the later one", async () => {
  const copy = {
    body: `From: Ada Author <ada@example.org>\n\n${fix.text}\n---\n${fix.diff}`,
    from: "Max <max@example.org>",
  };
  await loadMail(
    mail("bo", rival, { from: BO }),
    mail("ada", fix),
    mail("repost", fix, { ...copy, subject: `[PATCH net] ${fix.title}`, hour: 300 }),
    mail("stable", fix, { ...copy, subject: `[PATCH 6.6] ${fix.title}`, hour: 400 }),
    mail("other", bystander, { from: "Cy <cy@example.org>" }),
  );
  const api = await apiAs(db, "maintainer");
  const [ada, bo] = [await postingOf("ada"), await postingOf("bo")];
  const rivals = async (id: number) => (await call(api, "GET", `/series/${id}/matches`)).rivals;
  const reply = { inReplyTo: "bo@example.org", body: expect.stringContaining(fix.title) };
  expect(await rivals(ada)).toMatchObject([{ patch: { postingId: bo }, diffs: { theirs: rival.diff }, reply }]);
  expect(await rivals(bo)).toMatchObject([{ patch: { authorName: "Ada Author" }, reply }]);

  const shown = (await rivals(bo))[0].patch.postingId;
  await call(api, "PUT", `/series/${bo}/rivals/${shown}`, { answer: "accepted" });
  expect(await rivals(ada)).toMatchObject([{ confirmedBy: expect.any(String) }]);
  await call(api, "PUT", `/series/${bo}/rivals/${shown}`, { answer: "rejected" });
  await newModel();
  expect([await rivals(ada), await rivals(bo)]).toEqual([[], []]);
});

it("finds what is known about a pasted description or diff", async () => {
  await loadCrash();
  await loadMail(mail("ada", fix));
  const api = await apiAs(db, "viewer");
  const known = { matches: [{ bug: { title: crash.title } }], patches: [{ patch: { title: fix.title } }] };
  const nearest = (text?: string) => call(api, "POST", "/duplicates/nearest", { text });
  expect(await nearest(`${words.title}\n${words.text}`)).toMatchObject({ kind: "words", ...known });
  expect(await nearest(rival.diff)).toMatchObject({ kind: "patch", ...known });
});

it("agrees with the command line, which answers only the lines that ask and names a bad one", async () => {
  await loadCrash();
  await loadMail(mail("ada", fix), mail("bo", rival, { from: BO }));
  const lines = [
    { id: "crash", kind: "crash", ...crash, ask: false },
    { id: "ada", kind: "patch", ...fix, ask: false },
    { id: "bad", kind: "poem", text: "" },
    { id: "bo", kind: "patch", ...rival },
  ];
  const run = await runCli(["match", "-"], { input: lines.map((line) => JSON.stringify(line)).join("\n") });
  const stored = await db.fixSuggestion.findFirstOrThrow({ where: { patch: { messageId: "bo@example.org" } } });
  const { probability } = await db.rivalSuggestion.findFirstOrThrow();
  expect(run.jsonLines()).toEqual([
    {
      id: "bo",
      crashes: [{ id: "crash", score: +stored.probability.toPrecision(5) }],
      patches: [{ id: "ada", score: +probability.toPrecision(5) }],
      words: [],
    },
  ]);
  expect([run.status, run.stderr]).toEqual([1, expect.stringContaining('"kind" must be')]);
});
