import fc from "fast-check";
import { expect, it } from "vitest";
import { readFates } from "@/lib/cli/read-fates";
import { readThreads } from "@/lib/cli/read-postings";
import { ADA, MAINTAINER, PATCH_TITLES, patchMail, pullRequestMail, replyMail, seriesMail } from "@/lib/testing/fates";
import { mboxText, patchBody, sampleDiff, type TestMail } from "@/lib/testing/mail";
import { scratchFolder } from "@/lib/testing/scratch";

const [FREE, CACHE, COUNT] = PATCH_TITLES as [string, string, string];
const HASH = "abcdef0123456789abcdef0123456789abcdef01";
const lone = patchMail("a", "PATCH", FREE);

async function fatesOf(mails: TestMail[]) {
  return readFates(await readThreads([scratchFolder({ mbox: mboxText(mails) })]), null, new Map());
}

/** The fate of the series of the posting `a`, and the numbers of that posting's merged patches. */
async function ending(...mails: TestMail[]) {
  const { series, posting } = (await fatesOf(mails)).get("a@example.org")!;
  return [
    series.fate,
    ...posting.patches.filter(({ fate }) => fate === "merged").map(({ patch }) => patch.number),
  ].join(" ");
}

it.each([
  ["a", "Applied, thanks.", "merged 1 2 3"],
  ["a2", "Applied, thanks.", "partly_merged 2"],
  ["a2", "Series applied.", "merged 1 2 3"],
  ["a", "Applied 1-2 to widget-next.", "partly_merged 1 2"],
  ["a", "Applied patches 1 and 3, thanks.", "partly_merged 1 3"],
  ["a", "Applied all but 2 to widget-next.", "partly_merged 1 3"],
  ["a", "Applied the first two to widget-next.", "partly_merged 1 2"],
  ["a", "I've applied the gadget patches in this set, please resend the rest.", "partly_merged 3"],
  ["a", "I've applied the easy patches in this set.", "partly_merged"],
  ["a", "Applied to 7.2/fixes.", "merged 1 2 3"],
  ["a", `Cheers!\n\n[2/3] ${CACHE}\n      commit: ${HASH}\n`, "partly_merged 2"],
  ["a", `Applied, thanks!\n\n[1/3] widget: worded anew\n      https://git.example.org/c/${HASH}\n`, "partly_merged 1"],
  [
    "a",
    `This series was applied to net.git\n\n  - [1/3] ${FREE}\n    (no matching commit)\n  - [3/3] ${COUNT}\n    https://git.example.org/c/${HASH}\n`,
    "partly_merged 3",
  ],
  ["a", "Why is this needed?", "unknown"],
  ["a", "NAK.", "not_merged"],
  ["a2", "NAK.", "unknown"],
])("an answer to %s that says %j leaves it %s", async (to, body, expected) => {
  expect(await ending(...seriesMail("a"), replyMail("r", to, body))).toBe(expected);
});

const byMax = (prefix: string, message: string, more = {}): TestMail => ({
  ...{ id: "copy", subject: `[${prefix}] ${FREE}`, from: MAINTAINER, hour: 50, ...more },
  body: `From: ${ADA}\n\n${message}\n---\n${sampleDiff()}`,
});
const LINKED = `Free it.\n\nSigned-off-by: ${ADA}\nLink: https://patch.msgid.link/a@example.org\nSigned-off-by: ${MAINTAINER}`;
const citing = (title: string, hour = 900) =>
  patchMail("c", "PATCH", COUNT, { hour }, `Fixes: ${HASH.slice(0, 12)} ("${title}")`);
const notice = (subject: string, body: string): TestMail => ({ id: "n", subject, body, hour: 99, from: MAINTAINER });

it.each<[string, TestMail[], string]>([
  ["a pull request", [pullRequestMail("p", [FREE])], "merged 1"],
  [
    "a pull request that adds a prefix",
    [pullRequestMail("p", ["widget: widget_close(): free the buffer on close"])],
    "merged 1",
  ],
  ["a pull request that rewords it", [pullRequestMail("p", ["widget: free buffer upon close"])], "merged 1"],
  [
    "a pull request with the same fix for another driver",
    [pullRequestMail("p", ["gizmo: free the buffer on close"])],
    "unknown",
  ],
  ["a pull request from long before", [pullRequestMail("p", [FREE], -2000)], "unknown"],
  [
    "a maintainer who sends it on",
    [byMax("PATCH net", LINKED, { subject: "[PATCH net] widget: other words" })],
    "merged 1",
  ],
  ["someone who only posts it again", [byMax("PATCH", "Free it.")], "unknown"],
  ["a backport", [byMax("PATCH 6.1.y", `[ Upstream commit ${HASH} ]\n\nFree it.`)], "merged 1"],
  ["a Fixes: line", [citing(FREE)], "merged 1"],
  ["an older commit of its title", [citing(FREE), { ...citing(FREE, -5000), id: "old" }], "unknown"],
  [
    "a test robot's own branch",
    [notice("boot failure", `${HASH} ("${FREE}")\nhttps://github.com/intel-lab-lkp/linux`)],
    "unknown",
  ],
  [
    "tip-bot",
    [
      notice(
        `[tip: core/urgent] ${FREE}`,
        `The following commit has been merged into the core/urgent branch of tip:\n\nCommit-ID:     ${HASH}\n---\n${sampleDiff()}`,
      ),
    ],
    "merged 1",
  ],
  [
    "the stable queue",
    [notice(`Patch "${FREE}" has been added to the 6.1-stable tree`, `commit ${HASH} upstream.`)],
    "merged 1",
  ],
  ["its author's withdrawal", [replyMail("r", "a", "Please ignore this patch.", 1, ADA)], "not_merged"],
  ["its author's own branch", [replyMail("r", "a", "I pushed it to my tree, for anyone to try.", 1, ADA)], "unknown"],
  ["a promise of v2", [replyMail("r", "a", "Please ignore this patch. I will send v2.", 1, ADA)], "unknown"],
  ["a NAK, and then v2", [replyMail("r", "a", "NAK"), patchMail("b", "PATCH v2", FREE, { hour: 48 })], "unknown"],
  [
    "being dropped again",
    [replyMail("r", "a", "Applied."), replyMail("s", "a", "Dropped from my tree.", 30)],
    "not_merged",
  ],
  [
    "a revert that was only posted",
    [pullRequestMail("p", [FREE]), patchMail("b", "PATCH", `Revert "${FREE}"`, { hour: 99 })],
    "merged 1",
  ],
  [
    "a revert that was taken",
    [pullRequestMail("p", [FREE]), pullRequestMail("q", [`Revert "${FREE}"`], 200)],
    "not_merged",
  ],
])("a patch's fate after %s", async (_, mails, expected) => expect(await ending(lone, ...mails)).toBe(expected));

it("keeps a series partly merged when later versions leave the applied patch out", async () => {
  const later = seriesMail("b", 2, [CACHE, COUNT], 48);
  expect(await ending(...seriesMail("a"), replyMail("r", "a1", "Applied."), ...later)).toBe("partly_merged 1");
  expect(
    await ending(...seriesMail("a"), replyMail("r", "a1", "Applied."), ...later, replyMail("s", "b", "Applied.", 50)),
  ).toBe("merged 1 2 3");
});

it("does not take a series' citation of its own patch for a merge", async () => {
  const mails = seriesMail("a").map((mail) =>
    mail.id === "a2" ? { ...mail, body: patchBody(`Fixes: ${HASH} ("${FREE}")`) } : mail,
  );
  expect(await ending(...mails)).toBe("unknown");
});

it("knows a pull request as merged only when it was pulled, and then its patches as in mainline", async () => {
  const pulled = replyMail(
    "r",
    "p",
    "The pull request you sent on Friday:\n\n> git://x\n\nhas been merged into torvalds/linux.git:",
    80,
    "pr-tracker-bot@kernel.org",
  );
  const stateOf = async (...more: TestMail[]) => {
    const fates = await fatesOf([lone, pullRequestMail("p", [FREE]), ...more]);
    return [fates.get("p@example.org")!.series.fate, fates.get("a@example.org")!.posting.patches[0]!.stage];
  };
  expect([await stateOf(), await stateOf(pulled)]).toEqual([
    ["unknown", "pull_request"],
    ["merged", "mainline"],
  ]);
});

it("gives the same fate in any order of the mail", async () => {
  const mails = [
    ...seriesMail("a"),
    replyMail("r", "a2", "Applied."),
    pullRequestMail("p", [FREE, COUNT]),
    pullRequestMail("q", [`Revert "${COUNT}"`], 200),
  ];
  const shuffled = fc.shuffledSubarray(mails, { minLength: mails.length });
  await fc.assert(
    fc.asyncProperty(shuffled, async (order) => {
      expect(await ending(...order)).toBe("partly_merged 1 2");
    }),
    { seed: 16, numRuns: 10 },
  );
});
