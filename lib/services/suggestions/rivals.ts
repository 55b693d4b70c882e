import type { Queryable } from "@/lib/db/client";
import { patchInputs } from "@/lib/db/queries/match-inputs";
import { rivalAnswers, rivalRows } from "@/lib/db/queries/rival-suggestions";
import { orNotFound } from "@/lib/errors";
import { describeCommit } from "@/lib/identity/commit";
import { archiveUrl } from "@/lib/mail/archive";
import { draftReply, type MailDraft } from "@/lib/mail/compose";
import type { Actor } from "@/lib/services/actor";
import { loadMessage } from "@/lib/services/postings/load-postings";
import { reasonsBetween } from "@/lib/suggestions/prose-reasons";
import type { Reason } from "@/lib/suggestions/reasons";
import { DIFF_CHARACTERS, writtenSpecimen } from "@/lib/suggestions/specimen";
import { onePerChange, type PatchSummary, patchSummaries } from "./patch-summaries";

const SHOWN_RIVAL = 0.2;
const MOST_SHOWN = 3;

export type Rival = {
  /** The other series' patch. */
  patch: PatchSummary;
  /** The patch of this series that it is most like. */
  own: PatchSummary;
  probability: number;
  reasons: Reason[];
  /** A very long one is cut short. */
  diffs: { own: string; theirs: string };
  /** Who said that they are for the same bug. */
  confirmedBy: string | null;
};

/** Other people's series for the same bug as this one: those that someone confirmed, and the likeliest open ones. */
export async function rivalsOf(db: Queryable, seriesId: number): Promise<Rival[]> {
  const [rows, said] = await Promise.all([rivalRows(db, seriesId), rivalAnswers(db, seriesId)]);
  const answers = new Map(said.map((answer) => [answer.otherSeriesId, answer]));
  const patches = await patchSummaries(
    db,
    rows.flatMap(({ patchId, otherPatchId }) => [patchId, otherPatchId]),
  );
  const pairs = rows.flatMap(({ patchId, otherPatchId, probability }) => {
    const [own, patch] = [patches.get(patchId), patches.get(otherPatchId)];
    return own && patch ? { own, patch, probability, said: answers.get(patch.seriesId) } : [];
  });
  // Rejecting a patch rejects its reposts too.
  const rejected = new Set(pairs.filter(({ said }) => said?.answer === "rejected").map(({ patch }) => patch.change));
  const rivals = onePerChange(pairs.filter(({ patch }) => !rejected.has(patch.change)))
    .map(({ said, ...pair }) => ({ ...pair, confirmedBy: said?.answer === "accepted" ? said.actorName : null }))
    .filter(({ confirmedBy, probability }, place) => confirmedBy || (probability >= SHOWN_RIVAL && place < MOST_SHOWN));
  const ids = rivals.flatMap(({ own, patch }) => [own.id, patch.id]);
  const texts = ids.length > 0 ? await patchInputs(db, ids, DIFF_CHARACTERS) : [];
  return rivals.flatMap((rival) => {
    const [ours, theirs] = [rival.own, rival.patch].map((patch) => texts.find(({ id }) => id === patch.id));
    if (!ours || !theirs) return [];
    const reasons = reasonsBetween(writtenSpecimen("patch", ours), writtenSpecimen("patch", theirs));
    return { ...rival, reasons, diffs: { own: ours.diff, theirs: theirs.diff } };
  });
}

/** The one to point to comes first: the one that merged, else the one that was posted first. */
function inPrecedence(a: PatchSummary, b: PatchSummary): [PatchSummary, PatchSummary] {
  const order = +(b.fate === "merged") - +(a.fate === "merged") || +a.firstPostedAt - +b.firstPostedAt;
  return order <= 0 ? [a, b] : [b, a];
}

function pointingTo(earlier: PatchSummary, signature: string): string {
  const isMerged = earlier.fate === "merged";
  const name = describeCommit({ commitHash: isMerged ? earlier.commitHash : null, commitTitle: earlier.title });
  const day = earlier.postedAt.toISOString().slice(0, 10);
  return [
    "Thanks for the patch.",
    `It seems to address the same problem as one that ${earlier.authorName || "someone else"}\nposted on ${day}${isMerged ? ", which has been applied" : ""}:`,
    [name, archiveUrl(earlier.messageId)].flatMap((line) => (line ? `  ${line}` : [])).join("\n"),
    isMerged
      ? "Could you check whether that covers your case? If something is still\nmissing, please send it on top."
      : "Could you have a look at it? If it covers your case, a Reviewed-by or\nTested-by there would help. If it misses something, please say so in\nthat thread.",
    signature,
  ].join("\n\n");
}

/** A reply to all on the later of two rival patches, which points to the other. It stores nothing. */
export async function draftRivalReply(db: Queryable, actor: Actor, rival: Rival): Promise<MailDraft | null> {
  const [earlier, later] = inPrecedence(rival.own, rival.patch);
  // The reply would give a private patch away to the other's list.
  if (later.fate === "merged" || (earlier.circleId !== null && earlier.circleId !== later.circleId)) return null;
  const original = orNotFound(await loadMessage(db, later.messageId), "The patch's mail");
  return draftReply(original, pointingTo(earlier, actor.name));
}
