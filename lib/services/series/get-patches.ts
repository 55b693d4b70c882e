import { formatPatchFile } from "@/lib/candidate/patch-file";
import { type PatchworkCheck, type PatchworkPatch, Prisma, type Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { orNotFound, Refusal } from "@/lib/errors";
import { readAddress } from "@/lib/mail/address";
import { isMadeUpId } from "@/lib/mail/message";
import { unquotedText } from "@/lib/mail/quotes";
import { compareVersions, type PatchChange } from "@/lib/series/interdiff";
import type { Patch } from "@/lib/series/patch";
import { readTrailers, reviewTags, type Trailer } from "@/lib/series/trailers";
import { loadPostings } from "@/lib/services/postings/load-postings";

export type ReviewedPatch = Patch & {
  id?: number;
  /** Tags from replies, to it or to the cover letter, that its commit message lacks. */
  collectedTags: Trailer[];
  patchwork: (Pick<PatchworkPatch, "state" | "webUrl" | "commit"> & { checks: PatchworkCheck[] }) | null;
};

export type PostingText = {
  title: string;
  version: number;
  date: Date;
  coverLetter: string | null;
  patches: ReviewedPatch[];
};

function tagKey({ name, value }: Trailer): string {
  return `${name} ${readAddress(value)?.address}`;
}

export async function getPatches(db: Queryable, postingId: number): Promise<PostingText> {
  const inPatchwork = Prisma.sql`"PatchworkPatch" WHERE "messageId" IN (SELECT "messageId" FROM "Patch" WHERE "postingId" = ${postingId})`;
  const [[found], replies, tracked, checks] = await Promise.all([
    loadPostings(db, [postingId]),
    // A bot's mail proposes tags, such as syzbot's Tested-by, that nobody has given yet.
    read<{ patchNumber: number | null; body: string }>(db)`
      SELECT "patchNumber", body FROM "Message"
      WHERE "postingId" = ${postingId} AND role = 'reply' AND sender = 'reviewer' AND body ILIKE '%-by:%' ORDER BY "sentAt"`,
    read<PatchworkPatch>(db)`SELECT * FROM ${inPatchwork}`,
    read<PatchworkCheck>(
      db,
    )`SELECT * FROM "PatchworkCheck" WHERE "patchKey" IN (SELECT "patchKey" FROM ${inPatchwork}) ORDER BY context`,
  ]);
  const posting = orNotFound(found, `Posting ${postingId}`);
  const given = replies.map(({ patchNumber, body }) => ({ patchNumber, tags: reviewTags(unquotedText(body)) }));
  const patches = posting.patches.map((patch) => {
    const seen = new Set(patch.trailers.map(tagKey));
    const collectedTags = given
      .flatMap(({ patchNumber, tags }) => ((patchNumber ?? patch.index) === patch.index ? tags : []))
      .filter((tag) => !seen.has(tagKey(tag)) && seen.add(tagKey(tag)));
    const status = tracked.find(({ messageId }) => messageId === patch.messageId);
    const patchwork = status && { ...status, checks: checks.filter(({ patchKey }) => patchKey === status.patchKey) };
    return { ...patch, collectedTags, patchwork: patchwork ?? null };
  });
  return {
    title: posting.title,
    version: posting.version,
    date: posting.date ?? new Date(0),
    coverLetter: posting.coverLetter,
    patches,
  };
}

/** The patches as `git am` takes them, with the tags that reviewers gave in their replies and a link to the archive. */
export async function patchesAsMbox(db: Queryable, postingId: number): Promise<{ name: string; text: string }> {
  const { title, version, date, patches } = await getPatches(db, postingId);
  if (patches.length === 0) throw new Refusal("not_found", "None of this posting's patches has arrived yet.");
  const { circleId } = await db.posting.findUniqueOrThrow({ where: { id: postingId }, select: { circleId: true } });
  const tagged = patches.map(({ collectedTags, commitMessage, ...patch }) => {
    const gap = readTrailers(commitMessage.split("\n").at(-1) ?? "").length > 0 ? [] : [""];
    const isArchived = circleId === null && !isMadeUpId(patch.messageId);
    const id = encodeURIComponent(patch.messageId).replace("%40", "@");
    const link = isArchived && !commitMessage.includes(id) ? [`Link: https://patch.msgid.link/${id}`] : [];
    const lines = [commitMessage, ...gap, ...collectedTags.map(({ name, value }) => `${name}: ${value}`), ...link];
    return { ...patch, date, commitMessage: lines.join("\n") };
  });
  const text = formatPatchFile(tagged, { syzbotIds: [], cause: null, assisted: false });
  return { name: `v${version}-${title.slice(0, 60)}.mbox`, text };
}

export type VersionChange = PatchChange<Pick<Patch, "index" | "title">>;

export async function comparePostings(db: Queryable, earlierId: number, laterId: number): Promise<VersionChange[]> {
  const postings = await loadPostings(db, [earlierId, laterId]);
  const patchesOf = (id: number): Patch[] =>
    orNotFound(
      postings.find((row) => row.id === id),
      `Posting ${id}`,
    ).patches;
  const brief = (patch: Patch | null): VersionChange["before"] => patch && { index: patch.index, title: patch.title };
  return compareVersions(patchesOf(earlierId), patchesOf(laterId)).map((change) => ({
    ...change,
    before: brief(change.before),
    after: brief(change.after),
  }));
}

export type PlacedFinding = {
  patch: number;
  file: string;
  line: number | null;
  label: string;
  text: string;
  verdict: string;
};

/** The findings that have a place in the diff, but for those shown to be false. */
export function findingsInDiff(db: Queryable, postingId: number): Promise<PlacedFinding[]> {
  return read<PlacedFinding>(db)`
    SELECT number AS patch, file, line, text, verdict,
      concat_ws(' · ', f."authorName", severity, CASE WHEN "byAi" THEN replace(verdict::text, '_', '-') END) AS label
    FROM "Finding" f JOIN "Patch" patch ON patch.id = "patchId"
    WHERE f."postingId" = ${postingId} AND file <> '' AND verdict NOT IN ('false', 'same_as_human') ORDER BY f.id`;
}
