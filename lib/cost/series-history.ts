import type { LedgerEntry } from "./ledger";

export type Reply = {
  sentAt: Date;
  /** A reviewer is any person but the series' author. */
  from: "author" | "reviewer" | "bot";
  /** One key for all of a person's addresses. */
  person: string;
  /** Unquoted words. */
  words: number;
  /** The patch that it answers; null for the cover letter. */
  patch: { index: number; lines: number } | null;
};

export type PostingHistory = {
  id: number;
  version: number;
  postedAt: Date;
  /** Insertions plus deletions. */
  lines: number;
  replies: Reply[];
  appliedAt: Date | null;
  /** When outcomes were recorded here. */
  decidedAt: Date[];
  entries: LedgerEntry[];
};

/** All that the cost figures need to know about a series. */
export type SeriesHistory = {
  id: number;
  title: string;
  subsystems: string[];
  /** Whether it was merged, wholly or in part, was not, or is with its author or a maintainer. */
  standing: "merged" | "turned_down" | "with_author" | "new";
  /** It is in the queue unless it has gone stale. What is left of a partly merged series may be. */
  isWaiting?: boolean;
  aiDisclosed: boolean;
  /** Oldest first. */
  postings: PostingHistory[];
};
