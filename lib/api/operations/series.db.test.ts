import { describe, expect, it } from "vitest";
import { apiAs } from "@/lib/testing/api";
import { bugLines } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { mboxText, patchBody, sampleDiff, type TestMail } from "@/lib/testing/mail";

const db = testDatabase();

async function deskWith(...mails: TestMail[]) {
  const mbox = mboxText(mails.map((mail, day) => ({ hour: day * 24, ...mail })));
  const { bugIds } = await importFiles(db, { "bugs.jsonl": bugLines([{ name: "widget" }]), ...(mbox ? { mbox } : {}) });
  const api = await apiAs(db, "admin");
  const call = async (...request: Parameters<typeof api>) => (await api(...request)).json();
  const ids = (await db.posting.findMany({ orderBy: { postedAt: "asc" } })).map(({ id }) => id);
  return { call, ids, clusterId: bugIds[0]! };
}

async function versionsBySeries() {
  const series = await db.series.findMany({
    include: { postings: { orderBy: { position: "asc" } } },
    orderBy: { id: "asc" },
  });
  return series.map(({ postings }) => postings.map(({ version }) => version));
}

describe("attaching a patch", () => {
  it("makes a pasted diff a one-patch candidate with its cost, once", async () => {
    const { call, clusterId } = await deskWith();
    const body = {
      clusterId,
      text: sampleDiff(),
      title: "widget: fix",
      model: "model-1",
      inputTokens: "12,000",
      outputTokens: 800,
      minutes: "1h30",
    };
    const attached = await call("POST", "/series", body);
    expect(await call("POST", "/series", body)).toEqual({ ...attached, added: false });
    expect(await call("GET", `/series/${attached.seriesId}`)).toMatchObject({
      title: "widget: fix",
      lines: 2,
      clusters: [{ id: clusterId, status: "open" }],
    });
    expect(await db.costEntry.findMany()).toMatchObject([
      { side: "generation", basis: "reported", model: "model-1", inputTokens: 12000, minutes: 90 },
    ]);
  });

  it("takes format-patch files in any order, and a next version", async () => {
    const { call, clusterId } = await deskWith();
    const file = (n: number) => ({
      name: `000${n}-x.patch`,
      text: `From ${"a".repeat(40)} Mon Sep 17 00:00:00 2001\nFrom: a${n}@example.org\nDate: 1 Jan 2020 10:00 +0000\nSubject: [PATCH ${n}/2] part ${n}\n\n${patchBody()}`,
    });
    const first = await call("POST", "/series", { clusterId, files: [file(2), file(1)] });
    const second = await call("POST", "/series", { clusterId, text: sampleDiff(), previousPostingId: first.postingId });
    expect(await call("GET", `/series/${second.postingId}`)).toMatchObject({
      id: first.seriesId,
      versions: [
        { title: "part 1", patchCount: 2, complete: true, state: "superseded" },
        { version: 2, joinReason: "person" },
      ],
    });
    expect([await db.candidate.count(), await db.costEntry.count()]).toEqual([1, 0]);
  });

  it.each([
    [{ text: "just words" }, "The text holds no diff"],
    [{}, "Paste a diff"],
    [{ text: sampleDiff(), minutes: "soon" }, "minutes"],
    [{ text: sampleDiff(), inputTokens: -5 }, "inputTokens"],
    [
      {
        text: mboxText([
          { id: "a", subject: "[PATCH] one" },
          { id: "b", subject: "[PATCH] two" },
        ]),
      },
      "not one series",
    ],
  ])("refuses bad input (%#) and stores nothing", async (body, message) => {
    const { call, clusterId } = await deskWith();
    expect((await call("POST", "/series", { clusterId, ...body })).error.message).toContain(message);
    expect(await db.message.count()).toBe(0);
  });
});

describe("joining and parting versions", () => {
  it("parts a version for good, until that is undone", async () => {
    const { call, ids } = await deskWith(
      ...[1, 2, 3].map((n) => ({ id: `v${n}`, subject: `[PATCH v${n}] widget: fix` })),
    );
    const { versionDecisionId } = await call("POST", `/postings/${ids[0]}/part`);
    await importFiles(db, { mbox: mboxText([{ id: "v4", subject: "[PATCH v4] widget: fix", hour: 200 }]) });
    expect(await versionsBySeries()).toEqual([[1], [2, 3, 4]]);
    await call("POST", `/version-decisions/${versionDecisionId}/undo`);
    expect(await versionsBySeries()).toEqual([[1, 2, 3, 4]]);
    expect((await call("POST", `/version-decisions/${versionDecisionId}/undo`)).error.code).toBe("conflict");
  });

  it.each([
    ["the same syzbot bug", "a", ["same author and syzbot bug"]],
    ["another bug", "b", []],
  ])("weighs a retitled version in other files that names %s", async (_name, digit, reasons) => {
    const fixing = (id, path) =>
      patchBody(`Why.\n\nReported-by: syzbot+${id.repeat(20)}@syzkaller.appspotmail.com`, sampleDiff(path));
    const { call, ids } = await deskWith(
      { id: "a", subject: "[PATCH] widget: check the count", body: fixing("a", "drivers/widget.c") },
      { id: "b", subject: "[PATCH v2] gadget: refuse empty lists", body: fixing(digit, "drivers/gadget.c") },
    );
    expect((await call("GET", `/series/${ids[0]}`)).likelyVersions.map(({ reason }) => reason)).toEqual(reasons);
  });

  it("suggests a retitled version, and brings its candidacy along when it is joined", async () => {
    const { call, ids, clusterId } = await deskWith(
      { id: "a", subject: "[PATCH] widget: fix a leak" },
      {
        id: "b",
        subject: "[PATCH v2] widget: fix a leak on close",
        body: patchBody(undefined, sampleDiff(undefined, "put(widget);")),
      },
    );
    await call("PUT", `/clusters/${clusterId}/candidates/${ids[1]}`);
    expect((await call("GET", `/series/${ids[0]}`)).likelyVersions).toMatchObject([{ id: ids[1] }]);
    await call("POST", `/series/${ids[0]}/different`, { otherId: ids[1] });
    expect((await call("GET", `/series/${ids[0]}`)).likelyVersions).toEqual([]);
    await call("POST", `/series/${ids[1]}/join`, { otherId: ids[0] });
    expect(await call("GET", `/series/${ids[1]}`)).toMatchObject({
      id: ids[0],
      version: 2,
      clusters: [{ id: clusterId }],
    });
    expect((await call("GET", `/postings/${ids[1]}/changes?since=${ids[0]}`)).patches).toMatchObject([
      { status: "changed" },
    ]);
  });
});

it("treats merged addresses as one person, until they are separated", async () => {
  const { call } = await deskWith(
    { id: "a", subject: "[PATCH] widget: fix" },
    { id: "r", subject: "Re: [PATCH] widget: fix", under: ["a"], from: "ada/home@example.net" },
    { id: "b", subject: "[PATCH v2] widget: fix", from: "ada/home@example.net" },
  );
  const path = `/mail-addresses/${encodeURIComponent("ada/home@example.net")}`;
  const reply = () => db.message.findFirst({ where: { role: "reply" } });
  await call("POST", `${path}/merge`, { into: "ADA@example.org" });
  expect([await versionsBySeries(), await reply()]).toMatchObject([
    [[1, 2]],
    { sender: "author", person: "ada@example.org" },
  ]);
  expect((await call("GET", "/mail-addresses?q=home")).items).toMatchObject([{ primaryAddress: "ada@example.org" }]);
  await call("POST", `${path}/separate`);
  expect([await versionsBySeries(), await reply()]).toMatchObject([[[1], [2]], { sender: "reviewer" }]);
  await call("PATCH", path, { isBot: true });
  expect(await reply()).toMatchObject({ sender: "bot" });
});

it("searches, filters and sorts series, and lists replies in thread order", async () => {
  const { call, ids } = await deskWith(
    { id: "a", subject: "[PATCH] fix widget_close" },
    {
      id: "b",
      subject: "[PATCH] fix widget close",
      body: patchBody("Assisted-by: LLM", sampleDiff("fs/ext4/inode.c")),
    },
    { id: "r1", subject: "Re: fix", under: ["a"] },
    { id: "r2", subject: "Re: fix", under: ["a"], body: "Applied." },
    { id: "r3", subject: "Re: fix", under: ["a", "r1"] },
  );
  const found = async (query: string) =>
    (await call("GET", `/series?${query}`)).items.map(({ id }: { id: number }) => ids.indexOf(id));
  const queries = [
    "q=widget_close",
    "q=https://lore.kernel.org/all/r3@example.org/",
    "state=waiting",
    "subsystem=ext4",
    "aiDisclosed=false",
    "q=ada+fix&sort=replies&order=asc",
  ];
  expect(await Promise.all(queries.map(found))).toEqual([[0], [0], [1], [1], [0], [1, 0]]);
  expect((await call("GET", `/postings/${ids[0]}/replies`)).items).toMatchObject([
    { messageId: "r1@example.org", depth: 0 },
    { messageId: "r3@example.org", depth: 1 },
    { messageId: "r2@example.org", depth: 0 },
  ]);
});
