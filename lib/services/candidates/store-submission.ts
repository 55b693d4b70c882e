import { withTrailers } from "@/lib/candidate/patch-file";
import type { Queryable } from "@/lib/db/client";
import type { MailAddress } from "@/lib/mail/address";
import type { Actor } from "@/lib/services/actor";
import { type AttachedCandidate, attachCandidate, decideCandidate } from "@/lib/services/mail/attach-candidate";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";

export type SubmissionRecord = {
  bugId: number;
  title: string;
  commitMessage: string;
  diff: string;
  author: MailAddress;
  hypothesis?: string | null;
  model?: string | null;
  baseCommit?: string | null;
  previousPostingId?: number;
};

/** Rivals for one bug share titles and files, which makes them look like versions of each other. */
async function keepApart(
  tx: Queryable,
  actor: Actor,
  { seriesId, postingId }: AttachedCandidate,
  bugId: number,
): Promise<number> {
  const others = await tx.posting.findMany({ where: { seriesId, id: { not: postingId } }, select: { id: true } });
  if (others.length === 0) return seriesId;
  const otherPostingIds = others.map(({ id }) => id);
  await tx.versionDecision.create({ data: { kind: "part", postingId, otherPostingIds, actorName: actor.name } });
  await refreshSeriesOf(tx, [postingId, ...otherPostingIds]);
  await decideCandidate(tx, { postingId, bugId, attached: true, actorName: actor.name });
  return (await tx.posting.findUniqueOrThrow({ where: { id: postingId }, select: { seriesId: true } })).seriesId;
}

/** Stores a machine's patch as a one-patch series, with what was disclosed about it. */
export async function storeSubmission(
  tx: Queryable,
  actor: Actor,
  record: SubmissionRecord,
): Promise<AttachedCandidate> {
  const { bugId, title, author, diff, previousPostingId, hypothesis, model, baseCommit } = record;
  const commitMessage = withTrailers(record.commitMessage, { syzbotIds: [], cause: null, assisted: Boolean(model) });
  const attached = await attachCandidate(tx, actor, {
    bugId,
    text: diff,
    title,
    commitMessage,
    author,
    previousPostingId,
  });
  if (!attached.added) return attached;
  const { postingId } = attached;
  await tx.submission.create({
    data: { postingId, hypothesis, model, baseCommit, actorName: actor.name, tokenId: actor.tokenId },
  });
  return { ...attached, seriesId: previousPostingId ? attached.seriesId : await keepApart(tx, actor, attached, bugId) };
}
