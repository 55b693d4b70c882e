import { groupBy, unique } from "@/lib/collections";
import type { Fate, PostingKind, Queryable } from "@/lib/db/client";
import type { StoredSighting } from "@/lib/db/queries/sightings";
import { orNotFound } from "@/lib/errors";
import { MATCHES, type Match } from "@/lib/fates/match";
import { whereaboutsOf } from "@/lib/fates/whereabouts";
import { isStale } from "@/lib/series/queue";
import { fixedCommits, readTrailers } from "@/lib/series/trailers";
import { queueMoment } from "@/lib/services/postings/queue";
import { type FixTrail, fixTrail, type ShownSighting, sightingShower } from "./fix-trail";
import { stableBranches } from "./stable-branches";

export type PatchFate = {
  /** 0 for a cover letter that stands for patches which are not here. */
  number: number;
  title: string;
  fate: Fate;
  commit: string | null;
  sightings: (ShownSighting & { matchedBy: string })[];
};

export type RelatedSeries = {
  id: number;
  title: string;
  kind: PostingKind;
  labels: string[];
  authorName: string;
  postedAt: Date;
};

export type PostingFate = {
  /** Of the whole series. */
  fate: Fate;
  reason: string;
  stale: boolean;
  overruling: { id: number; actorName: string; note: string | null; decidedAt: Date } | null;
  trail: FixTrail;
  patches: PatchFate[];
  /** Where else its changes were posted: reposts, pull requests and backports, or for those, the originals. */
  related: RelatedSeries[];
};

const MOST_RELATED = 200;
/** The sightings that a copy of a patch gives. Whatever shares one of them is the same change. */
const COPIES = ["pull_request", "forwarded", "repost", "backport"];

async function relatedSeries(
  db: Queryable,
  seriesId: number,
  postingId: number,
  sightings: StoredSighting[],
): Promise<RelatedSeries[]> {
  const copies = sightings.filter(({ kind }) => COPIES.includes(kind));
  const given = await db.sighting.findMany({
    where: { kind: { in: COPIES }, mail: { postingId } },
    select: { id: true },
  });
  const sharing = await db.postingSighting.findMany({
    where: { sightingId: { in: [...copies, ...given].map(({ id }) => id) }, matchedBy: { not: "revert" } },
    select: { postingId: true },
  });
  const giving = await db.message.findMany({
    where: { messageId: { in: copies.flatMap(({ mailId }) => mailId ?? []) } },
    select: { postingId: true },
  });
  const postings = await db.posting.findMany({
    where: {
      id: { in: unique([...sharing, ...giving].flatMap((row) => row.postingId ?? [])) },
      seriesId: { not: seriesId },
    },
    select: { id: true, seriesId: true, title: true, kind: true, labels: true, authorName: true, postedAt: true },
    orderBy: [{ postedAt: "asc" }, { id: "asc" }],
  });
  return [...groupBy(postings, (posting) => posting.seriesId).values()].slice(0, MOST_RELATED).map((versions) => {
    const { seriesId: _, ...last } = versions.at(-1) as (typeof postings)[number];
    return last;
  });
}

/** How a posting's series ended, and what shows it, patch by patch. */
export async function getFate(db: Queryable, postingId: number): Promise<PostingFate> {
  const found = await db.posting.findUnique({
    where: { id: postingId },
    select: {
      ...{ title: true, fate: true, postedAt: true, series: true },
      patches: {
        select: { number: true, title: true, fate: true, commitHash: true, commitMessage: true },
        orderBy: { number: "asc" },
      },
    },
  });
  const { series, ...posting } = orNotFound(found, "That posting");
  const seen = await db.postingSighting.findMany({ where: { postingId }, orderBy: { patchNumber: "asc" } });
  const sightings = (await db.sighting.findMany({
    where: { id: { in: seen.map(({ sightingId }) => sightingId) } },
    orderBy: [{ at: "asc" }, { id: "asc" }],
  })) as StoredSighting[];
  const seenOn = groupBy(seen, ({ patchNumber }) => patchNumber);
  const standIn = {
    number: seen[0]?.patchNumber ?? 0,
    title: posting.title,
    fate: posting.fate,
    commitHash: null,
    commitMessage: "",
  };
  const changes = (posting.patches.length > 0 ? posting.patches : [standIn]).map((patch) => {
    const by = new Map(
      seenOn.get(patch.number)?.map(({ sightingId, matchedBy }) => [sightingId, matchedBy as Match["by"]]),
    );
    const matches = sightings.flatMap((sighting) =>
      by.has(sighting.id) ? [{ sighting, by: by.get(sighting.id) as Match["by"] }] : [],
    );
    const causes = fixedCommits(readTrailers(patch.commitMessage)).map(({ hash }) => hash);
    return { patch, matches, causes, isMerged: patch.fate === "merged" };
  });
  const branches = await stableBranches(
    db,
    changes.flatMap(({ causes }) => causes),
  );
  const show = await sightingShower(db, sightings);
  const decision = await db.fateDecision.findFirst({
    where: { postingId: series.latestPostingId, undoneAt: null },
    orderBy: { id: "desc" },
  });
  return {
    fate: series.fate,
    reason: series.fateReason,
    stale: isStale(series, await queueMoment(db)),
    overruling: decision && {
      id: decision.batch,
      actorName: decision.actorName,
      note: decision.note,
      decidedAt: decision.decidedAt,
    },
    trail: await fixTrail(db, whereaboutsOf(changes, branches), { postingId, at: posting.postedAt }, changes.length),
    patches: changes.map(({ patch: { number, title, fate, commitHash }, matches }) => {
      const shown = matches.map(({ sighting, by }) => {
        const label = by === "revert" ? { label: "Reverted" } : {};
        return {
          ...show(sighting),
          ...label,
          matchedBy: sighting.kind === "commit" && sighting.quote ? sighting.quote : MATCHES[by],
          quote: sighting.treeId ? null : sighting.quote,
        };
      });
      // A tree keeps a commit once for each version that it matched.
      const distinct = new Map(shown.toReversed().map((one) => [`${one.label} ${one.commit} ${one.href}`, one]));
      return { number, title, fate, commit: commitHash, sightings: [...distinct.values()].reverse() };
    }),
    related: await relatedSeries(db, series.id, postingId, sightings),
  };
}
