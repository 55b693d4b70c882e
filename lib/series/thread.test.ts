import fc from "fast-check";
import { expect, it } from "vitest";
import { patchBody, REVIEWER, sampleDiff, summariesOf, type TestMail } from "@/lib/testing/mail";
import { describePosting } from "./posting";
import { type PostingThread, threadKeys, threadPostings } from "./thread";

const short = ({ messageId }: { messageId: string }) => messageId.split("@")[0];
const shape = (threads: PostingThread[]) =>
  threads.map(({ root, patches, replies }) => [
    short(root),
    patches.map(short).join(" "),
    replies.map(({ mail }) => short(mail)).join(" "),
  ]);
const thread = async (mails: TestMail[]) => threadPostings(await summariesOf(mails));

const TWO_VERSIONS_IN_ONE_THREAD: TestMail[] = [
  { id: "c", subject: "[PATCH 0/2] widgets" },
  { id: "p1", subject: "[PATCH 1/2] one", under: ["c"] },
  { id: "p2", subject: "[PATCH 2/2] two", under: ["c"] },
  { id: "r1", subject: "Re: [PATCH 1/2] one", under: ["c", "p1"], hour: 1, body: `Try this:\n${sampleDiff()}` },
  { id: "r2", subject: "Re: [PATCH 1/2] one", under: ["r1"], hour: 2 },
  { id: "r3", subject: "Re: [PATCH 2/2] two", under: ["c", "p2", "lost"], hour: 3 },
  { id: "r4", subject: "[PATCH 0/2] widgets", from: REVIEWER, under: ["c"], hour: 4 },
  { id: "v2", subject: "[PATCH v2 1/2] one", under: ["c", "p1", "r1"], hour: 30 },
  { id: "v2b", subject: "[PATCH v2 2/2] two", under: ["c", "p1", "r1", "v2"], hour: 30 },
  { id: "r5", subject: "Re: [PATCH v2 2/2] two", under: ["c", "v2", "v2b"], hour: 31 },
];

it("tells the postings of one thread apart, in whatever order the mail comes", async () => {
  const mails = await summariesOf(TWO_VERSIONS_IN_ONE_THREAD);
  fc.assert(
    fc.property(fc.shuffledSubarray(mails, { minLength: mails.length }), (shuffled) => {
      expect(shape(threadPostings(shuffled))).toEqual([
        ["c", "p1 p2", "r1 r2 r3 r4"],
        ["v2", "v2 v2b", "r5"],
      ]);
    }),
  );
});

it("keeps patches together without their cover letter, and apart from another batch", async () => {
  const batch = (cover: string, hour: number) =>
    [1, 2].map((n) => ({ id: `${cover}${n}`, subject: `[PATCH ${n}/2] t`, under: [cover], hour }));
  expect(shape(await thread([...batch("a", 0), ...batch("b", 0.1)]))).toEqual([
    ["a1", "a1 a2", ""],
    ["b1", "b1 b2", ""],
  ]);
});

it("joins unthreaded parts sent around midnight, which share a key", async () => {
  const mails = await summariesOf([
    { id: "a", subject: "[PATCH 1/2] one", hour: 23.9 },
    { id: "b", subject: "[PATCH 2/2] two", hour: 24.1 },
    { id: "c", subject: "[PATCH 2/2] other", hour: 200 },
  ]);
  expect(shape(threadPostings(mails))).toEqual([
    ["a", "a b", ""],
    ["c", "c", ""],
  ]);
  expect(threadKeys(mails[0]!).some((key) => threadKeys(mails[1]!).includes(key))).toBe(true);
});

it("trusts the patches when the cover letter's total is wrong, and takes a late 3/2", async () => {
  const [posting] = await thread([
    { id: "c", subject: "[PATCH v2 0/5] widgets" },
    { id: "p1", subject: "[PATCH 1/2] one", under: ["c"] },
    { id: "p2", subject: "[PATCH 2/2] two", under: ["c"] },
    { id: "p3", subject: "[PATCH 3/2] three", under: ["c"] },
  ]);
  expect(describePosting(posting!)).toMatchObject({ version: 2, patchCount: 3, complete: true, insertions: 3 });
});

it("survives replies that name each other as parents", async () => {
  const loop = [
    { id: "p", subject: "[PATCH] t" },
    { id: "a", subject: "Re: t", under: ["p", "b"] },
    { id: "b", subject: "Re: t", under: ["p", "a"] },
  ];
  expect(shape(await thread(loop))).toEqual([["p", "p", "a b"]]);
});

it("counts a patch as reviewed by a person's reply or tag, not by its author's or a bot's", async () => {
  const mails: TestMail[] = [
    { id: "c", subject: "[PATCH 0/5] t" },
    ...[1, 2, 3, 4].map((n) => ({ id: `p${n}`, subject: `[PATCH ${n}/5] t`, under: ["c"] })),
    { id: "p5", subject: "[PATCH 5/5] t", under: ["c"], body: patchBody(`Reviewed-by: ${REVIEWER}`) },
    { id: "person", subject: "Re: t", under: ["p1"] },
    { id: "bot", subject: "Re: t", under: ["p2"], from: "ci-bot@example.org" },
    { id: "self", subject: "Re: t", under: ["p3"], from: "ada@home.example" },
  ];
  const [posting] = await thread(mails);
  expect(describePosting(posting!).reviewedPatches).toEqual([1, 3, 5]);
  const merged = (address: string) => address.replace("home.example", "example.org");
  expect(describePosting(posting!, merged).reviewedPatches).toEqual([1, 5]);
  const [tagged] = await thread([
    ...mails,
    { id: "all", subject: "Re: t", under: ["c"], body: `Acked-by: ${REVIEWER}` },
  ]);
  expect(describePosting(tagged!).reviewedPatches).toEqual([1, 2, 3, 4, 5]);
});

it("takes a commit with no [PATCH] inside a thread for a patch, but not a request to test it", async () => {
  const commit = `Signed-off-by: Ada <ada@example.org>\n---\n${sampleDiff()}`;
  const threads = await thread([
    { id: "p", subject: "[PATCH] one" },
    { id: "bare", subject: "two", under: ["p"], hour: 1, body: commit },
    { id: "test", subject: "try it", under: ["p"], hour: 2, body: `#syz test\n\n${commit}` },
  ]);
  expect(shape(threads)).toEqual([
    ["p", "p", "test"],
    ["bare", "bare", ""],
  ]);
});
