import { expect, it } from "vitest";
import { patchBody, REVIEWER, sampleDiff, summariesOf, type TestMail } from "@/lib/testing/mail";
import { threadPostings } from "./thread";
import { joinHint, versionFacts } from "./version-evidence";
import { joinVersions, supersededBy, type VersionDecision } from "./versions";

const factsOf = async (mails: TestMail[]) =>
  threadPostings(await summariesOf(mails.map((mail, day) => ({ hour: day * 24, ...mail })))).map(versionFacts);
const join = async (mails: TestMail[], decisions: VersionDecision[] = []) =>
  joinVersions((await factsOf(mails)).toReversed(), decisions).map((series) =>
    series.map(({ facts, reason }) => `${facts.id.split("@")[0]}${reason ? `:${reason}` : ""}`).join(" "),
  );
const withNotes = (notes: string) => `Why.\n---\n${notes}\n\n${sampleDiff()}`;
const withChangeId = `${patchBody("Why.", `${sampleDiff()}\n---\nchange-id: 20260302-widgets-abc\n`)}`;
const FIRST = { id: "a", subject: "[PATCH] widget: fix a leak" };

it.each<[string, Partial<TestMail>, string[]]>([
  ["author and title", { subject: "[PATCH v2] Widget: fix a leak." }, ["a b:title"]],
  ["a resend", { subject: "[PATCH RESEND] widget: fix a leak" }, ["a b:title"]],
  ["a labelled link", { body: withNotes("v1: https://lore.kernel.org/all/a@example.org/") }, ["a b:link"]],
  [
    "a link on the next line",
    { body: withNotes("Link to v1:\n https://patch.msgid.link/a%40example.org") },
    ["a b:link"],
  ],
  [
    "another's takeover",
    { from: REVIEWER, body: withNotes("v1: https://lore.kernel.org/r/a@example.org") },
    ["a b:link"],
  ],
  ["a dependency", { body: withNotes("Depends on v1: https://lore.kernel.org/r/a@example.org") }, ["a", "b"]],
  ["a rival's equal title", { subject: "[PATCH] widget: fix a leak", from: REVIEWER }, ["a", "b"]],
])("decides on %s", async (_name, second, expected) => {
  expect(await join([FIRST, { id: "b", subject: "[PATCH v2] widget: other words", ...second }])).toEqual(expected);
});

it("joins by b4's change-id below the diff", async () => {
  const mails = [FIRST, { id: "b", subject: "[PATCH v2] other" }].map((mail) => ({ ...mail, body: withChangeId }));
  expect(await join(mails)).toEqual(["a b:change_id"]);
});

it("keeps a maintainer's weekly batches apart", async () => {
  const week = (id: string, hour: number) => [
    { id, subject: "[PATCH 0/1] Widget fixes for net", hour },
    { id: `${id}1`, subject: `[PATCH 1/1] fix ${id}`, under: [id], hour },
  ];
  expect(await join([...week("a", 0), ...week("b", 168)])).toEqual(["a", "b"]);
});

it("joins a declared resend whose patch was retitled", async () => {
  const posting = (id: string, prefix: string, hour: number) => [
    { id, subject: `[${prefix} v2 0/1] widget: fix a leak`, hour },
    { id: `${id}1`, subject: `[${prefix} v2 1/1] fix ${id}`, under: [id], hour },
  ];
  expect(await join([...posting("a", "PATCH", 0), ...posting("b", "resend PATCH", 400)])).toEqual(["a b:title"]);
});

it("only hints at a retitled version", async () => {
  const mails = [FIRST, { id: "b", subject: "[PATCH v2] widget: fix a leak on close" }];
  const [first, second] = await factsOf(mails);
  expect(await join(mails)).toEqual(["a", "b"]);
  expect(joinHint(first!, second!, (address) => address)).toBe("same author and files, similar title");
});

it("lets a later decision beat an earlier one, and both beat the evidence", async () => {
  const mails = ["a", "b", "c"].map((id, index) => ({ id, subject: `[PATCH v${index + 1}] t` }));
  const [a, b, c] = mails.map(({ id }) => `${id}@example.org`) as [string, string, string];
  const part: VersionDecision = { kind: "part", posting: b, others: [a, c] };
  expect(await join(mails, [part])).toEqual(["a c:person", "b"]);
  expect(await join(mails, [part, { kind: "join", posting: b, others: [a, c] }])).toEqual(["a b:title c:title"]);
});

it("supersedes a version, but not a backport to another kernel", async () => {
  const prefixes = ["6.1.y", "6.6.y", "6.1.y v2"];
  const [series] = joinVersions(
    await factsOf(prefixes.map((prefix, n) => ({ id: `p${n}`, subject: `[PATCH ${prefix}] t` }))),
  );
  expect(series!.map(({ facts }) => supersededBy(facts, series!)?.id)).toEqual([
    "p2@example.org",
    undefined,
    undefined,
  ]);
});
