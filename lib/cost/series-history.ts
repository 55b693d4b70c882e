import type { LedgerEntry } from "./ledger";

export type Reply = {
  sentAt: Date | null;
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
  id: string;
  version: number;
  postedAt: Date;
  /** Insertions plus deletions. */
  lines: number;
  replies: Reply[];
  /** When outcomes were recorded, and when it was applied. */
  decidedAt: Date[];
  entries: LedgerEntry[];
};

/** All that the cost figures need to know about a series. */
export type SeriesHistory = {
  id: string;
  title: string;
  subsystems: string[];
  /** Whether it was merged, was turned down, or is with its author, its reviewers or nobody yet. */
  standing: "merged" | "turned_down" | "with_author" | "with_reviewers" | "new";
  aiDisclosed: boolean;
  /** Oldest first. */
  postings: PostingHistory[];
};
