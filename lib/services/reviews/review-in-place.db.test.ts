import { expect, it } from "vitest";
import { draftForGit } from "@/lib/mail/compose";
import { hunk } from "@/lib/series/hunk";
import { draftDeskReply } from "@/lib/services/desk-check/return-to-sender";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { draftReporterReply } from "@/lib/services/mail/reporter-reply";
import { patchesAsMbox } from "@/lib/services/series/get-patches";
import { importFiles, testDatabase, testUser } from "@/lib/testing/database";
import { mboxText, patchBody } from "@/lib/testing/mail";
import { recordReview, reviewSchema, withdrawReview } from "./record-review";
import { commentSchema, draftComments, saveComment } from "./review-comments";
import { draftReviewReplies } from "./review-replies";

const db = testDatabase();
const FILE = "net/widget/core.c";
const LEAK = "This leaks the widget whenever the allocation above has failed, and nothing else frees it.";
const steps = Array.from({ length: 20 }, (_, step) => ` \tstep${step}();`).join("\n");

async function desk() {
  const diff = hunk(FILE, 100, `${steps}\n-\tfree(widget);\n+\treturn;\n \tdone();`, "void widget_close(void)");
  await importFiles(db, {
    mbox: mboxText([
      { id: "cover", subject: "[PATCH 0/2] widget: tidy", body: "Two steps.\n" },
      {
        id: "one",
        subject: "[PATCH 1/2] widget: return early",
        under: ["cover"],
        body: patchBody("It is quicker.", diff),
      },
      { id: "two", subject: "[PATCH 2/2] widget: free it", under: ["cover"] },
    ]),
  });
  const { id } = await db.posting.findFirstOrThrow();
  const me = await testUser(db, "maintainer", "Mia Tainer");
  const comment = (given: object) => saveComment(db, me, commentSchema.parse({ id, patchNumber: 1, ...given }));
  const finish = async (given: object) => {
    const review = await recordReview(db, me, reviewSchema.parse({ id, outcome: "changes_requested", ...given }));
    return { ...review, ...(await draftReviewReplies(db, review.id)) };
  };
  return { id, me, comment, finish };
}

it("quotes what leads up to each comment, and gives a tag for all patches once", async () => {
  const { comment, finish } = await desk();
  await comment({ file: FILE, line: -120, text: "First thought." });
  await comment({ file: FILE, line: -120, text: LEAK, severity: "high" });
  await comment({ line: 1, text: "By how much?" });
  await comment({ line: 0, text: "Otherwise fine." });
  const { replies } = await finish({ closing: "Acked-by" });
  expect(replies.map(({ draft }) => draft.inReplyTo)).toEqual(["cover@example.org", "one@example.org"]);
  expect(replies[0]?.draft.body).toMatch(
    /> Two steps.\n\nFor the series:\n\nAcked-by: Mia Tainer <mia.tainer@example.org>\n$/,
  );
  expect(replies[1]?.draft.body.split("\n").slice(1)).toEqual([
    "> It is quicker.",
    "",
    "By how much?",
    "",
    ">",
    expect.stringMatching(/^> Signed-off-by/),
    `> diff --git a/${FILE} b/${FILE}`,
    "> @@ -100,22 +100,22 @@ void widget_close(void)",
    "[...]",
    ...[13, 14, 15, 16, 17, 18, 19].map((step) => `>  \tstep${step}();`),
    "> -\tfree(widget);",
    "",
    "This leaks the widget whenever the allocation above has failed, and",
    "nothing else frees it.",
    "",
    "Otherwise fine.",
    "",
  ]);
  expect(await db.finding.findMany()).toMatchObject([{ text: LEAK, file: FILE, quote: "-\tfree(widget);" }]);
});

it("keeps a draft to its author, refuses a line that is not there, and gives the draft back on withdrawal", async () => {
  const { id, me, comment, finish } = await desk();
  await comment({ file: FILE, line: 120, text: LEAK, severity: "low" });
  await expect(comment({ file: FILE, line: 999, text: "?" })).rejects.toThrow("no such line");
  expect(await draftComments(db, await testUser(db, "admin"), id)).toEqual([]);
  expect((await draftDeskReply(db, me, { postingId: id, kind: "return" })).draft.body).toContain(
    `patch 1, ${FILE}:120: This leaks`,
  );
  const review = await finish({});
  expect(await draftComments(db, me, id)).toEqual([]);
  await withdrawReview(db, me, review.id);
  expect(await draftComments(db, me, id)).toMatchObject([{ text: LEAK, severity: "low" }]);
  expect(await db.finding.count()).toBe(0);
});

it("knows its own mail when the list brings it back, from any address", async () => {
  const { comment, finish } = await desk();
  await comment({ file: FILE, line: 120, text: LEAK, severity: "high" });
  const { replies } = await finish({ minutes: 12 });
  const headers = `From: Mia <mia@home.example>\nMessage-ID: <sent@home.example>\nDate: ${new Date().toUTCString()}\n`;
  await importFiles(db, { "sent.eml": headers + draftForGit(replies[0]!.draft) });
  const sent = await db.message.findUniqueOrThrow({ where: { messageId: "sent@home.example" } });
  expect(sent).toMatchObject({ role: "reply", patchNumber: 1, person: "mia.tainer@example.org" });
  expect(await db.review.findMany()).toMatchObject([{ sentAt: sent.sentAt }]);
  expect(await db.finding.findMany()).toMatchObject([{ messageId: sent.id }]);
});

it("says what was applied, and links each patch to the archive for git am", async () => {
  const { id, finish } = await desk();
  const said = async (given: object) =>
    (await finish({ outcome: "accepted", closing: "applied", ...given })).replies.map(({ patchNumber, draft }) => [
      patchNumber,
      draft.body.split("\n").at(-2),
    ]);
  expect(await said({ patchNumbers: [2] })).toEqual([[2, "Applied, thanks."]]);
  expect(await said({})).toEqual([[0, "Series applied, thanks."]]);
  expect((await patchesAsMbox(db, id)).text).toMatch(
    /Signed-off-by: .*\nLink: https:\/\/patch.msgid.link\/one@example.org\n---/,
  );
});

it("tells a reporter of the fix that is on its way", async () => {
  const closes = patchBody("Closes: https://lore.kernel.org/all/report@example.org/");
  const { bugIds } = await importFiles(db, {
    mbox: mboxText([
      { id: "report", subject: "[BUG] the widget driver is silent", body: "Nothing comes.\n" },
      { id: "fix", subject: "[PATCH] widget: speak", body: closes },
    ]),
  });
  expect(await draftReporterReply(db, await testUser(db), await requireCluster(db, bugIds[0]!))).toMatchObject({
    inReplyTo: "report@example.org",
    body: expect.stringMatching(/> Nothing comes.[\s\S]*"widget: speak"[\s\S]*all\/fix@example.org/),
  });
});
