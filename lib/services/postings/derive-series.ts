import { groupBy } from "@/lib/collections";
import { insertRows, updateRows } from "@/lib/db/bulk";
import type { Posting, Queryable, VersionDecision as StoredDecision } from "@/lib/db/client";
import {
  deleteEmptySeries,
  type PostingWithEvidence,
  postingsInSeriesOf,
  postingsWithEvidence,
  rewordedOfSenders,
} from "@/lib/db/queries/series";
import { linkedIds } from "@/lib/db/shared-keys";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import { sharedPatchworkState } from "@/lib/series/patchwork";
import type { PrimaryAddress } from "@/lib/series/posting";
import { type SeriesRow, seriesRow } from "@/lib/series/series-row";
import { postingState } from "@/lib/series/state";
import type { VersionFacts } from "@/lib/series/version-evidence";
import { joinVersions, supersededBy, type VersionDecision } from "@/lib/series/versions";
import { lockSeries } from "@/lib/services/identity/refresh";
import { deriveCandidates } from "./derive-candidates";
import { deriveStoredFates, type StoredFate } from "./derive-fates";
import { loadKnownPeople } from "./known-people";
import { recordPostingEvents } from "./series-events";

function decisionsOn(tx: Queryable, ids: number[]): Promise<StoredDecision[]> {
  return tx.versionDecision.findMany({
    where: {
      kind: { not: "undo" },
      undoneBy: null,
      OR: [{ postingId: { in: ids } }, { otherPostingIds: { hasSome: ids } }],
    },
    orderBy: { id: "asc" },
  });
}

/** Besides sharing a key, postings affect each other by a decision, or by being in one series now. */
async function decidedOrJoined(tx: Queryable, ids: number[]): Promise<number[]> {
  const joined = await postingsInSeriesOf(tx, ids);
  const decisions = await decisionsOn(tx, ids);
  return [...joined, ...decisions.flatMap((row) => [row.postingId, ...row.otherPostingIds])];
}

function byRootMessageIds(decisions: StoredDecision[], postings: Posting[]): VersionDecision[] {
  const roots = new Map(postings.map(({ id, rootMessageId }) => [id, rootMessageId]));
  return decisions
    .filter(({ postingId }) => roots.has(postingId))
    .map(({ kind, postingId, otherPostingIds }) => ({
      kind: kind === "part" ? "part" : "join",
      posting: roots.get(postingId) as string,
      others: otherPostingIds.flatMap((id) => (id === postingId ? [] : (roots.get(id) ?? []))),
    }));
}

function withState(posting: PostingWithEvidence, ending: StoredFate["versions"][number]): PostingWithEvidence {
  const patchworkState = sharedPatchworkState(posting.patchworkStates);
  const [superseded, answered] = [posting.supersededAt !== null, posting.approved !== null];
  const { state, reason } = postingState({ ...posting, ending, patchworkState, superseded, answered });
  return {
    ...posting,
    state,
    stateReason: reason,
    patchworkState,
    fate: ending.fate,
    fateReason: ending.reason,
    fateAt: ending.at,
  };
}

function joinedVersions(
  postings: PostingWithEvidence[],
  decisions: StoredDecision[],
  primary: PrimaryAddress,
): PostingWithEvidence[][] {
  const byFacts = new Map(postings.map((posting) => [posting.versionFacts as VersionFacts, posting]));
  return joinVersions([...byFacts.keys()], byRootMessageIds(decisions, postings), primary).map((series) =>
    series.map(({ facts, reason }) => {
      const successor = supersededBy(facts, series);
      const supersededAt = successor && new Date(successor.sentAt ?? 0);
      return { ...(byFacts.get(facts) as PostingWithEvidence), supersededAt, joinReason: reason };
    }),
  );
}

type DerivedSeries = { versions: PostingWithEvidence[]; row: SeriesRow & { isSample: boolean } };

async function withFates(tx: Queryable, joined: PostingWithEvidence[][]): Promise<DerivedSeries[]> {
  return (await deriveStoredFates(tx, joined)).map((fate, index) => {
    const versions = fate.versions.map((ending, position) =>
      withState(joined[index]?.[position] as PostingWithEvidence, ending),
    );
    return { versions, row: { ...seriesRow(versions, fate), isSample: versions.every(({ isSample }) => isSample) } };
  });
}

/** For a change that must show at once, and not only when the next job has run. */
export async function pendingPostingIds(tx: Queryable): Promise<number[]> {
  return (await tx.posting.findMany({ where: { pending: true }, select: { id: true } })).map(({ id }) => id);
}

/** Derives again the series, fates, states and candidates that these postings can affect. Call it after recording a review. */
export async function refreshSeriesOf(tx: Queryable, postingIds: number[]): Promise<void> {
  if (postingIds.length === 0) return;
  await lockSeries(tx);
  await seeingEveryRow(tx, () => deriveSeries(tx, postingIds));
}

async function deriveSeries(tx: Queryable, postingIds: number[]): Promise<void> {
  const changed = [...postingIds, ...(await rewordedOfSenders(tx, postingIds))];
  const ids = await linkedIds(tx, "JoinKey", changed, (frontier) => decidedOrJoined(tx, frontier));
  const postings = await postingsWithEvidence(tx, ids);
  const decisions = await decisionsOn(tx, ids);
  const { primary } = await loadKnownPeople(tx);
  // Versions that different people may see are never one series.
  const allSeries: DerivedSeries[] = [];
  for (const own of groupBy(postings, ({ circleId }) => circleId).values()) {
    allSeries.push(...(await withFates(tx, joinedVersions(own, decisions, primary))));
  }

  await insertRows(
    tx,
    "Series",
    allSeries.map(({ row }) => row),
    "replace",
  );
  const placed = allSeries.flatMap(({ versions, row }) =>
    versions.map(
      ({ id, state, stateReason, patchworkState, supersededAt, joinReason, fate, fateReason, fateAt }, index) => {
        const place = { seriesId: row.id, position: index + 1, joinReason, pending: false };
        return { id, state, stateReason, patchworkState, supersededAt, fate, fateReason, fateAt, ...place };
      },
    ),
  );
  await updateRows(tx, "Posting", placed);
  const seriesIds = [...new Set([...postings, ...placed].map(({ seriesId }) => seriesId))];
  await deriveCandidates(tx, seriesIds);
  await deleteEmptySeries(tx, seriesIds);
  await recordPostingEvents(tx, ids);
}
