import { earliest, isPresent } from "@/lib/collections";
import type { KnownCommit, Queryable } from "@/lib/db/client";
import { anyText, read } from "@/lib/db/read";
import { type CommitMention, groupByCommit, mergeMentions } from "@/lib/identity/commit";
import { mainlineCommitUrl } from "@/lib/identity/outside-urls";

export type CommitClaim = CommitMention & { basis: string; commitDate?: Date | null; url?: string | null };

export type LineageCommit = CommitMention & {
  /** How it is known, the most reliable first. */
  bases: string[];
  date: Date | null;
  firstRelease: string | null;
  url: string | null;
};

/** A bisection is right only about half the time, and a candidate's own Fixes: line has not been reviewed. */
const RELIABILITY = [
  "decision",
  "merged",
  "dashboard",
  "sighted",
  "sighted-series",
  "command",
  "fixes-tag",
  "reported",
  "bisection",
  "candidate",
  "posted",
];

const rankOf = (basis: string | undefined): number => RELIABILITY.indexOf(basis ?? "");

const dateOf = ({ commitDate }: CommitClaim): number => commitDate?.getTime() ?? Number.MAX_VALUE;

/** One entry for each commit, the best attested first, with what the kernel tree knows about it. */
export async function describeCommits(
  db: Queryable,
  claims: CommitClaim[],
  isSample: boolean,
): Promise<LineageCommit[]> {
  const mentionOf = (claim: CommitMention): string | null => claim.commitHash ?? claim.commitTitle;
  const named = claims.filter(mentionOf).sort((a, b) => rankOf(a.basis) - rankOf(b.basis) || dateOf(a) - dateOf(b));
  if (named.length === 0) return [];
  const known = await read<KnownCommit>(db)`
    SELECT * FROM "KnownCommit" WHERE mention = ${anyText(named.map(mentionOf).filter(isPresent))} AND hash IS NOT NULL`;
  const filled = named.map((claim) => {
    const inTree = known.find(({ mention }) => mention === mentionOf(claim));
    return {
      ...claim,
      inTree,
      commitHash: inTree?.hash ?? claim.commitHash,
      commitTitle: claim.commitTitle ?? inTree?.title ?? null,
    };
  });
  return groupByCommit(filled).map((alike) => {
    const mention = mergeMentions(alike);
    const inTree = alike.map((claim) => claim.inTree).find(isPresent);
    const stated = alike.map((claim) => claim.url).find(isPresent) ?? null;
    return {
      ...mention,
      bases: [...new Set(alike.map((claim) => claim.basis))],
      date: inTree?.committedAt ?? earliest(alike.map((claim) => claim.commitDate)),
      firstRelease: inTree?.firstRelease ?? null,
      url: mention.commitHash && !isSample ? mainlineCommitUrl(mention.commitHash) : stated,
    };
  });
}
