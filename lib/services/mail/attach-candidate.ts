import type { Posting, Queryable } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import type { DiffDetails } from "@/lib/series/bare-diff";
import { lockSeries } from "@/lib/services/identity/refresh";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { type Arrival, BY_HAND } from "@/lib/services/reports/arrival";
import { noDiffIn, type PatchFile, readPatchFiles } from "@/lib/sources/patch-files";
import { type PreparedMail, prepareMail } from "./prepare-mail";
import { insertMail } from "./store-mail";
import { threadMessages } from "./thread-mail";

/** `title`, `commitMessage` and `author` describe a bare diff; a patch file has its own. */
export type CandidateInput = Omit<DiffDetails, "version" | "earlierTitle"> & {
  bugId: number;
  /** A diff, or `git format-patch` output. */
  text?: string;
  /** The same as files, one for each patch or one for all. */
  files?: PatchFile[];
  /** Makes it the next version of that posting's series. */
  previousPostingId?: number;
};

export type AttachedCandidate = { seriesId: number; postingId: number; added: boolean };

/** Records that a posting's series is, or is not, a candidate of a bug. Returns false if it already was so. */
export async function decideCandidate(
  tx: Queryable,
  decision: { postingId: number; bugId: number; attached: boolean; actorName: string },
): Promise<boolean> {
  await lockSeries(tx);
  const { postingId, bugId, attached } = decision;
  const linked = await tx.candidate.count({ where: { bugId, series: { postings: { some: { id: postingId } } } } });
  if (linked > 0 === attached) return false;
  await tx.candidateDecision.create({ data: decision });
  await refreshSeriesOf(tx, [postingId]);
  return true;
}

function givenFiles({ text, files = [] }: CandidateInput): [PatchFile, ...PatchFile[]] {
  const [first, ...rest] = [...files, ...(text?.trim() ? [{ name: "The text", bytes: Buffer.from(text) }] : [])];
  if (!first) throw new Refusal("invalid_input", "Paste a diff, or choose a patch file.");
  return [first, ...rest];
}

async function previousPosting(tx: Queryable, id: number | undefined): Promise<Posting | undefined> {
  return id ? orNotFound(await tx.posting.findUnique({ where: { id } }), `Posting ${id}`) : undefined;
}

/** Stores the mail and derives its series at once. Returns the postings of its patches, the latest first. */
async function storeAsPostings(
  tx: Queryable,
  mail: PreparedMail[],
  arrival: Arrival,
): Promise<{ postings: Posting[]; added: boolean }> {
  const added = (await insertMail(tx, mail, arrival)).length > 0;
  const given = { messageId: { in: mail.map(({ message }) => message.messageId) } };
  const ids = (await tx.message.findMany({ where: given, select: { id: true } })).map(({ id }) => id);
  await refreshSeriesOf(tx, await threadMessages(tx, ids));
  const postings = await tx.posting.findMany({ where: { patches: { some: given } }, orderBy: { position: "desc" } });
  return { postings, added };
}

function latestOfOneSeries([latest, ...earlier]: Posting[], file: PatchFile): Posting {
  if (!latest) throw noDiffIn(file);
  if (earlier.every(({ seriesId }) => seriesId === latest.seriesId)) return latest;
  const advice = "Number them with git format-patch -n, or attach each alone.";
  throw new Refusal("invalid_input", `These patches are not one series. ${advice}`);
}

async function joinAsNextVersion(
  tx: Queryable,
  postingId: number,
  previous: Posting,
  actorName: string,
): Promise<void> {
  await tx.versionDecision.create({ data: { kind: "join", postingId, otherPostingIds: [previous.id], actorName } });
  await refreshSeriesOf(tx, [postingId]);
}

/** Stores a patch or a series as a candidate fix of a bug. Call it in a transaction; doing it twice adds nothing. */
export async function attachCandidate(
  tx: Queryable,
  actor: { name: string },
  input: CandidateInput,
): Promise<AttachedCandidate> {
  const { bugId } = input;
  const files = givenFiles(input);
  await lockSeries(tx);
  const { isSample, circleId } = orNotFound(await tx.bug.findUnique({ where: { id: bugId } }), `Bug ${bugId}`);
  const previous = await previousPosting(tx, input.previousPostingId);
  const details = { ...input, version: previous && previous.version + 1, earlierTitle: previous?.title };
  const mail = (await readPatchFiles(files, details)).map(({ message, bytes }) => prepareMail(message, bytes));
  // A patch for a private bug gives that bug away.
  const arrival = { ...BY_HAND, isSample, circleId: previous?.circleId ?? circleId };
  const { postings, added } = await storeAsPostings(tx, mail, arrival);
  const postingId = latestOfOneSeries(postings, files[0]).id;
  if (previous && added) await joinAsNextVersion(tx, postingId, previous, actor.name);
  await decideCandidate(tx, { postingId, bugId, attached: true, actorName: actor.name });
  const { seriesId } = await tx.posting.findUniqueOrThrow({ where: { id: postingId }, select: { seriesId: true } });
  return { seriesId, postingId, added };
}
