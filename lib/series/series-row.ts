import type { Ending, Fate } from "@/lib/fates/fate";
import type { PostingKind } from "@/lib/fates/series-fate";
import { waitingSince } from "./queue";
import type { SeriesState } from "./state";

type Version = {
  id: number;
  title: string;
  authorName: string;
  authorAddress: string;
  state: SeriesState;
  version: number;
  patchCount: number;
  insertions: number;
  deletions: number;
  replyCount: number;
  subsystems: string[];
  aiDisclosed: boolean;
  namesModel?: boolean;
  circleId: number | null;
  postedAt: Date;
  lastActivityAt: Date;
  kind: PostingKind;
  outcome: SeriesState | null;
  reviewedAt: Date | null;
  approved: boolean | null;
};

export type SeriesRow = Omit<
  Version,
  "insertions" | "deletions" | "postedAt" | "outcome" | "reviewedAt" | "approved"
> & {
  latestPostingId: number;
  postingCount: number;
  lines: number;
  firstPostedAt: Date;
  appliedAt: Date | null;
  fate: Fate;
  fateReason: string;
  fateAt: Date | null;
  waitingSince: Date | null;
};

/** What lists show of a series, from its versions, oldest first. */
export function seriesRow(versions: Version[], { fate, reason, at }: Ending): SeriesRow {
  const [first, latest] = [versions[0], versions.at(-1)];
  if (!first || !latest) throw new Error("A series has at least one posting.");
  const state = fate === "merged" ? "accepted" : latest.state;
  return {
    id: Math.min(...versions.map(({ id }) => id)),
    latestPostingId: latest.id,
    title: latest.title,
    authorName: latest.authorName,
    authorAddress: latest.authorAddress,
    state,
    version: latest.version,
    postingCount: versions.length,
    patchCount: latest.patchCount,
    lines: latest.insertions + latest.deletions,
    replyCount: versions.reduce((sum, { replyCount }) => sum + replyCount, 0),
    subsystems: [...new Set(versions.toReversed().flatMap(({ subsystems }) => subsystems))],
    aiDisclosed: versions.some(({ aiDisclosed, namesModel }) => aiDisclosed || namesModel === true),
    circleId: latest.circleId,
    firstPostedAt: first.postedAt,
    lastActivityAt: new Date(
      Math.max(...versions.flatMap(({ lastActivityAt, reviewedAt }) => [+lastActivityAt, +(reviewedAt ?? 0)])),
    ),
    appliedAt: fate === "merged" ? at : null,
    kind: versions.some(({ kind }) => kind === "patches") ? "patches" : latest.kind,
    fate,
    fateReason: reason,
    fateAt: at,
    waitingSince: waitingSince({ ...latest, state, fate }),
  };
}
