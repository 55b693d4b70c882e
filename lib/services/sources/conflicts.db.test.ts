import { beforeEach, expect, it } from "vitest";
import { type ApiCaller, apiAs } from "@/lib/testing/api";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { mboxText } from "@/lib/testing/mail";
import { SAMPLE_BUG, sampleMailbox, sampleReport, sampleReportBody } from "@/lib/testing/syzbot-samples";

const db = testDatabase();
const OTHER = { extid: "22222222222222222222", title: "WARNING in frob_open" };
let api: ApiCaller;
let [id, otherId] = [0, 0];

beforeEach(async () => {
  api = await apiAs(db, "maintainer");
  const other = {
    id: "b",
    extid: OTHER.extid,
    subject: OTHER.title,
    body: sampleReportBody(OTHER.extid, sampleReport("frob_open")),
  };
  const mbox = sampleMailbox({ id: "a", subject: SAMPLE_BUG.title, body: sampleReportBody() }, other);
  [id, otherId] = (await importFiles(db, { mbox })).bugIds as [number, number];
});

async function decide(path: string, body: object) {
  const reply = await api("POST", path, body);
  expect(reply.status, await reply.text()).toBe(200);
}

function say(body: string, day = 2, extid = SAMPLE_BUG.extid) {
  return importFiles(db, { mbox: sampleMailbox({ id: `${extid}.${day}`, from: "dev@example.org", extid, day, body }) });
}

const conflicts = async (of = id) => (await (await api("GET", `/clusters/${of}/conflicts`)).json()).conflicts;

it("keeps two bugs apart against #syz dup, says so on both, and lets the decision go", async () => {
  await decide(`/clusters/${id}/different`, { otherId });
  expect(await conflicts()).toEqual([]);
  await say(`#syz dup: ${OTHER.title}`);
  const source = `dev@example.org says that "${SAMPLE_BUG.title}" is a duplicate of "${OTHER.title}".`;
  expect(await conflicts()).toMatchObject([{ source, otherBugId: otherId, url: expect.stringContaining("lore") }]);
  expect(await conflicts(otherId)).toMatchObject([{ source, otherBugId: id }]);
  await decide(`/decisions/${(await conflicts())[0].decisionId}/undo`, {});
  expect([await db.cluster.count(), await conflicts()]).toEqual([1, []]);
});

it("shows a shared fix that a split overrules", async () => {
  await say("#syz fix: frob: fix both");
  await say("#syz fix: frob: fix both", 2, OTHER.extid);
  const applied = { id: "applied", subject: "Re: fix", under: ["fix"], body: "Applied." };
  await importFiles(db, { mbox: mboxText([{ id: "fix", subject: "[PATCH] frob: fix both" }, applied]) });
  await decide(`/clusters/${id}/split`, { bugIds: [otherId] });
  expect(await conflicts()).toMatchObject([{ source: expect.stringContaining('the same fix, "frob: fix both"') }]);
});

it("shows an undup that a merge made here overrules", async () => {
  await decide(`/clusters/${otherId}/same`, { otherId: id });
  await say(`#syz dup: ${OTHER.title}`);
  expect(await conflicts()).toEqual([]);
  await say("#syz undup", 3);
  expect(await conflicts()).toMatchObject([{ source: expect.stringContaining("is no duplicate of") }]);
});

it.each([
  [{ status: "closed" }, "#syz fix: frob: fix", ["status"]],
  [{ status: "open" }, "#syz invalid", ["status"]],
  [{ status: "fixed", fixTitle: "frob: ours" }, "#syz fix: frob: theirs", ["status"]],
  [{ status: "fixed", fixTitle: "frob: ours" }, "#syz fix: frob: ours", []],
  [{ status: "fixed", fixHash: "0123456789ab" }, "#syz fix: frob: perhaps the same", []],
  [{ status: "closed" }, "#syz invalid", []],
  [{ subsystems: ["net"] }, "#syz set subsystems: mm", ["subsystems"]],
  [{ subsystems: ["mm", "net"] }, "#syz set subsystems: net, mm", []],
])("after the decision %j, %j gives the conflicts %j", async (change, command, kinds) => {
  await decide("/clusters/changes", {
    ids: [id],
    action: "status" in change ? "status" : "subsystems",
    reason: "Checked",
    ...change,
  });
  await say(command);
  expect(await conflicts()).toMatchObject(kinds.map((kind) => ({ kind })));
  expect(await db.cluster.findUnique({ where: { id } })).toMatchObject(change);
});
