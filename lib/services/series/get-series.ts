import { groupBy, unique } from "@/lib/collections";
import type { Cluster, Posting, Queryable, Series } from "@/lib/db/client";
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

export function reviewedPatchNumbers(posting: {
  reviewedPatches: number[];
  reviews: { patchNumbers: number[] }[];
}): number[] {
  const logged = posting.reviews.flatMap(({ patchNumbers }) => patchNumbers);
  return unique([...posting.reviewedPatches, ...logged]).sort((a, b) => a - b);
}

type JoinEvidence = Pick<Posting, "versionFacts" | "syzbotIds">;

async function likelyVersions(
  db: Queryable,
  series: Series,
  own: JoinEvidence[],
  partedIds: number[],
): Promise<SeriesDetail["likelyVersions"]> {
  if (!series.authorAddress) return [];
  const others = await db.posting.findMany({
    where: {
      OR: [{ authorAddress: series.authorAddress }, { authorName: series.authorName }],
      seriesId: { not: series.id },
      postedAt: { gte: new Date(+series.firstPostedAt - NEARBY_MS), lte: new Date(+series.lastActivityAt + NEARBY_MS) },
    },
    select: { id: true, seriesId: true, title: true, version: true, versionFacts: true, syzbotIds: true },
    orderBy: { postedAt: "desc" },
    take: MAX_COMPARED,
  });
  const { primary } = await loadKnownPeople(db);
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
  const found = await db.series.findFirst({
    where: { postings: { some: { id: postingId } } },
    include: {
      postings: { include: { reviews: { select: { patchNumbers: true } } }, orderBy: { position: "asc" } },
      candidates: {
        select: { actorName: true, bug: { select: { cluster: { select: { id: true, title: true, status: true } } } } },
        orderBy: { id: "asc" },
      },
    },
  });
  if (!found) return null;
  const { postings, candidates, ...series } = found;
  const ids = postings.map(({ id }) => id);
  const findings = await db.finding.groupBy({ by: ["postingId"], where: { postingId: { in: ids } }, _count: true });
  const decisions = await db.versionDecision.findMany({
    where: {
      kind: { not: "undo" },
      undoneBy: null,
      OR: [{ postingId: { in: ids } }, { otherPostingIds: { hasSome: ids } }],
    },
    omit: { undoesId: true },
    orderBy: { id: "desc" },
  });
  const named = unique(postings.flatMap(({ syzbotIds }) => syzbotIds));
  const known = await db.outsideId.findMany({ where: { id: { in: named } }, select: { id: true } });
  const partedIds = decisions.flatMap((row) => (row.kind === "part" ? [row.postingId, ...row.otherPostingIds] : []));
  const clusters = new Map(
    candidates.map(({ actorName, bug }) => [bug.cluster.id, { ...bug.cluster, attachedBy: actorName }]),
  );
  return {
    ...series,
    versions: postings.map(({ versionFacts: _facts, pending: _pending, reviews, ...posting }) => ({
      ...posting,
      reviewedPatches: reviewedPatchNumbers({ ...posting, reviews }),
      findingCount: findings.find(({ postingId }) => postingId === posting.id)?._count ?? 0,
    })),
    clusters: [...clusters.values()],
    unknownSyzbotIds: named.filter((id) => !known.some((row) => row.id === id)),
    likelyVersions: await likelyVersions(db, series, postings, partedIds),
    decisions,
  };
}

export async function requireSeries(db: Queryable, postingId: number): Promise<SeriesDetail> {
  return orNotFound(await findSeries(db, postingId), `Series ${postingId}`);
}
