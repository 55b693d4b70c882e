import { type SeriesState, seriesState } from "./state";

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
  circleId: number | null;
  postedAt: Date;
  lastActivityAt: Date;
  appliedAt: Date | null;
  supersededAt: Date | null;
};

export type SeriesRow = Omit<Version, "insertions" | "deletions" | "postedAt" | "supersededAt"> & {
  latestPostingId: number;
  postingCount: number;
  lines: number;
  firstPostedAt: Date;
};

/** What lists show of a series, from its versions, oldest first. */
export function seriesRow(versions: Version[]): SeriesRow {
  const [first, latest] = [versions[0], versions.at(-1)];
  if (!first || !latest) throw new Error("A series has at least one posting.");
  const state = seriesState(versions.map((version) => ({ ...version, superseded: version.supersededAt !== null })));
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
    aiDisclosed: versions.some(({ aiDisclosed }) => aiDisclosed),
    circleId: latest.circleId,
    firstPostedAt: first.postedAt,
    lastActivityAt: new Date(Math.max(...versions.map(({ lastActivityAt }) => lastActivityAt.getTime()))),
    appliedAt: state === "accepted" ? (versions.findLast(({ appliedAt }) => appliedAt)?.appliedAt ?? null) : null,
  };
}
