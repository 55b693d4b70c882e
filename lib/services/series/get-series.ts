import { groupBy } from "@/lib/collections";
import { type Cluster, type Posting, Prisma, type Queryable, type Series, type VersionDecision } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { orNotFound } from "@/lib/errors";
import { joinHint, type VersionFacts } from "@/lib/series/version-evidence";
import { loadKnownPeople } from "@/lib/services/postings/known-people";
import { DAY_MS } from "@/lib/text/dates";

export type SeriesVersion = Omit<Posting, "versionFacts" | "pending"> & { findingCount: number };

export type SeriesDetail = Series & {
  /** Oldest first. `reviewedPatches` includes those that a review recorded here covered. */
  versions: SeriesVersion[];
  /** The clusters that it is a candidate of. `attachedBy` is null when it names the bug itself. */
  clusters: (Pick<Cluster, "id" | "title" | "status"> & { attachedBy: string | null })[];
  /** syzbot ids that it names, of bugs that are not here yet. */
  unknownSyzbotIds: string[];
  /** Other series that may be versions of this one. */
  likelyVersions: { id: number; title: string; version: number; reason: string }[];
  /** The joins and partings in force, newest first. */
  decisions: { id: number; kind: string; postingId: number; actorName: string; decidedAt: Date }[];
};

const NEARBY_MS = 180 * DAY_MS;
const MAX_COMPARED = 300;

/** Of the posting `p`: the patches that were answered on the list, or that a review recorded here covered. */
export const REVIEWED_PATCHES = Prisma.sql`ARRAY(
  SELECT unnest(p."reviewedPatches") UNION SELECT unnest("patchNumbers") FROM "Review" WHERE "postingId" = p.id ORDER BY 1)`;

type JoinEvidence = Pick<Posting, "versionFacts" | "syzbotIds">;

async function likelyVersions(
  db: Queryable,
  series: Series,
  own: JoinEvidence[],
  partedIds: number[],
): Promise<SeriesDetail["likelyVersions"]> {
  if (!series.authorAddress) return [];
  const [others, { primary }] = await Promise.all([
    read<JoinEvidence & Pick<Posting, "id" | "seriesId" | "title" | "version">>(db)`
      SELECT id, "seriesId", title, version, "versionFacts", "syzbotIds" FROM "Posting"
      WHERE ("authorAddress" = ${series.authorAddress} OR "authorName" = ${series.authorName}) AND "seriesId" <> ${series.id}
        AND "postedAt" BETWEEN ${new Date(+series.firstPostedAt - NEARBY_MS)}::timestamptz AND ${new Date(+series.lastActivityAt + NEARBY_MS)}::timestamptz
      ORDER BY "postedAt" DESC LIMIT ${MAX_COMPARED}`,
    loadKnownPeople(db),
  ]);
  const hintFor = (other: JoinEvidence): string | undefined =>
    own
      .map(({ versionFacts, syzbotIds }) => {
        const [ours, theirs] = [versionFacts as VersionFacts, other.versionFacts as VersionFacts];
        const nameOneBug = syzbotIds.some((id) => other.syzbotIds.includes(id));
        const [earlier, later] = (ours.sentAt ?? 0) <= (theirs.sentAt ?? 0) ? [ours, theirs] : [theirs, ours];
        return joinHint(earlier, later, primary, nameOneBug);
      })
      .find((hint) => hint !== null);
  return [...groupBy(others, ({ seriesId }) => seriesId)].flatMap(([id, postings]) => {
    const reason = postings.map(hintFor).find(Boolean);
    const [latest] = postings;
    const isParted = postings.some((posting) => partedIds.includes(posting.id));
    return reason && latest && !isParted ? [{ id, title: latest.title, version: latest.version, reason }] : [];
  });
}

/** The series that a posting is in now. A series' id is one of its postings', so an old series id works as well. */
export async function findSeries(db: Queryable, postingId: number): Promise<SeriesDetail | null> {
  const seriesId = Prisma.sql`(SELECT "seriesId" FROM "Posting" WHERE id = ${postingId})`;
  const ids = Prisma.sql`ARRAY(SELECT id FROM "Posting" WHERE "seriesId" = ${seriesId})`;
  const [[series], postings, candidates, decisions, unknown] = await Promise.all([
    read<Series>(db)`SELECT * FROM "Series" WHERE id = ${seriesId}`,
    read<Posting & { reviewed: number[]; findingCount: number }>(db)`
      SELECT *, ${REVIEWED_PATCHES} AS reviewed, (SELECT count(*) FROM "Finding" WHERE "postingId" = p.id) AS "findingCount"
      FROM "Posting" p WHERE "seriesId" = ${seriesId} ORDER BY position`,
    read<SeriesDetail["clusters"][number]>(db)`
      SELECT c.id, c.title, c.status, "actorName" AS "attachedBy"
      FROM "Candidate" link JOIN "Bug" b ON b.id = "bugId" JOIN "Cluster" c ON c.id = "clusterId" WHERE "seriesId" = ${seriesId} ORDER BY link.id`,
    read<Omit<VersionDecision, "undoesId">>(db)`
      SELECT id, kind, "postingId", "otherPostingIds", "actorName", "decidedAt" FROM "VersionDecision" d
      WHERE kind <> 'undo' AND ("postingId" || "otherPostingIds") && ${ids} AND NOT EXISTS (SELECT FROM "VersionDecision" WHERE "undoesId" = d.id)
      ORDER BY id DESC`,
    read<{ named: string }>(db)`
      SELECT DISTINCT named FROM "Posting", unnest("syzbotIds") AS named
      WHERE "seriesId" = ${seriesId} AND NOT EXISTS (SELECT FROM "OutsideId" WHERE id = named)`,
  ]);
  if (!series) return null;
  const partedIds = decisions.flatMap((row) => (row.kind === "part" ? [row.postingId, ...row.otherPostingIds] : []));
  return {
    ...series,
    versions: postings.map(({ versionFacts: _facts, pending: _pending, reviewed, ...posting }) => ({
      ...posting,
      reviewedPatches: reviewed,
    })),
    clusters: [...new Map(candidates.map((cluster) => [cluster.id, cluster])).values()],
    unknownSyzbotIds: unknown.map(({ named }) => named),
    likelyVersions: await likelyVersions(db, series, postings, partedIds),
    decisions,
  };
}

export async function requireSeries(db: Queryable, postingId: number): Promise<SeriesDetail> {
  return orNotFound(await findSeries(db, postingId), `Series ${postingId}`);
}
