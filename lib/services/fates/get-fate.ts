import { groupBy } from "@/lib/collections";
import { type Fate, type Patch, type Posting, Prisma, type Queryable, type Series } from "@/lib/db/client";
import type { StoredSighting } from "@/lib/db/queries/sightings";
import { anyText, read } from "@/lib/db/read";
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

export type RelatedSeries = Pick<Posting, "id" | "title" | "kind" | "labels" | "authorName" | "postedAt">;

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
const COPIES = anyText(["pull_request", "forwarded", "repost", "backport"]);

/** Each by its last version that is related. */
function relatedSeries(db: Queryable, postingId: number): Promise<RelatedSeries[]> {
  return read<RelatedSeries>(db)`
    WITH copies AS (
      SELECT s.id, "mailId" FROM "PostingSighting" JOIN "Sighting" s ON s.id = "sightingId" WHERE "postingId" = ${postingId} AND kind = ${COPIES}
      UNION SELECT s.id, NULL FROM "Message" JOIN "Sighting" s ON "mailId" = "messageId" WHERE "postingId" = ${postingId} AND kind = ${COPIES}
    ), related AS (
      SELECT DISTINCT ON ("seriesId") *, min("postedAt") OVER (PARTITION BY "seriesId") AS first FROM "Posting"
      WHERE "seriesId" <> (SELECT "seriesId" FROM "Posting" WHERE id = ${postingId}) AND id = ANY(ARRAY(
        SELECT "postingId" FROM "PostingSighting" WHERE "sightingId" = ANY(ARRAY(SELECT id FROM copies)) AND "matchedBy" <> 'revert'
        UNION SELECT "postingId" FROM "Message" WHERE "messageId" = ANY(ARRAY(SELECT "mailId" FROM copies))))
      ORDER BY "seriesId", "postedAt" DESC, id DESC
    ) SELECT id, title, kind, labels, "authorName", "postedAt" FROM related ORDER BY first, id LIMIT ${MOST_RELATED}`;
}

/** How a posting's series ended, and what shows it, patch by patch. */
export async function getFate(db: Queryable, postingId: number): Promise<PostingFate> {
  const inSeries = Prisma.sql`"Series" WHERE id = (SELECT "seriesId" FROM "Posting" WHERE id = ${postingId})`;
  const [[found], patches, seen, [overruling = null], related, moment] = await Promise.all([
    read<Series & { ownTitle: string; ownFate: Fate; postedAt: Date }>(db)`
      SELECT s.*, p.title AS "ownTitle", p.fate AS "ownFate", "postedAt"
      FROM "Posting" p JOIN "Series" s ON s.id = "seriesId" WHERE p.id = ${postingId}`,
    read<Pick<Patch, "number" | "title" | "fate" | "commitHash" | "commitMessage">>(db)`
      SELECT number, title, fate, "commitHash", "commitMessage" FROM "Patch" WHERE "postingId" = ${postingId} ORDER BY number`,
    read<StoredSighting & { patchNumber: number; by: Match["by"] }>(db)`
      SELECT s.*, "patchNumber", "matchedBy" AS by FROM "PostingSighting" JOIN "Sighting" s ON s.id = "sightingId"
      WHERE "postingId" = ${postingId} ORDER BY "patchNumber", at, id`,
    read<NonNullable<PostingFate["overruling"]>>(db)`
      SELECT batch AS id, "actorName", note, "decidedAt" FROM "FateDecision" d
      WHERE "postingId" = (SELECT "latestPostingId" FROM ${inSeries}) AND "undoneAt" IS NULL ORDER BY d.id DESC LIMIT 1`,
    relatedSeries(db, postingId),
    queueMoment(db),
  ]);
  const { ownTitle, ownFate, postedAt, ...series } = orNotFound(found, "That posting");
  const seenOn = groupBy(seen, ({ patchNumber }) => patchNumber);
  const standIn = {
    number: seen[0]?.patchNumber ?? 0,
    title: ownTitle,
    fate: ownFate,
    commitHash: null,
    commitMessage: "",
  };
  const changes = (patches.length > 0 ? patches : [standIn]).map((patch) => {
    const matches = (seenOn.get(patch.number) ?? []).map((sighting) => ({ sighting, by: sighting.by }));
    const causes = fixedCommits(readTrailers(patch.commitMessage)).map(({ hash }) => hash);
    return { patch, matches, causes, isMerged: patch.fate === "merged" };
  });
  const causes = changes.flatMap((change) => change.causes);
  const [branches, show] = await Promise.all([stableBranches(db, causes), sightingShower(db, seen)]);
  return {
    ...{ overruling, related, fate: series.fate, reason: series.fateReason, stale: isStale(series, moment) },
    trail: fixTrail(show, whereaboutsOf(changes, branches), { postingId, at: postedAt }, changes.length),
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
  };
}
