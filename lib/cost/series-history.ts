import type { Fate } from "@/lib/fates/fate";
import type { LedgerEntry } from "./ledger";

export type Reply = {
  sentAt: Date;
  /** A reviewer is any person but the series' author. */
  from: "author" | "reviewer" | "bot";
  /** One key for all of a person's addresses, and for their account. */
  person: string;
  /** Unquoted words. */
  words: number;
  /** The number of the patch that it answers; null for the cover letter. */
  patch: number | null;
};

/** `lines` are insertions plus deletions. */
export type PatchSize = { number: number; lines: number; subsystem: string };

/** `patches` are the numbers of those that it was spent on, if that was said. */
export type LoggedEntry = LedgerEntry & { patches?: number[] };

export type PostingHistory = {
  id: number;
  version: number;
  postedAt: Date;
  lines: number;
  patches: PatchSize[];
  replies: Reply[];
  appliedAt: Date | null;
  /** When outcomes were recorded here. */
  decidedAt: Date[];
  entries: LoggedEntry[];
};

/** All that the cost figures need to know about a series. */
export type SeriesHistory = {
  id: number;
  title: string;
  fate: Fate;
  /** The next move is a maintainer's. It is then in the queue, unless it has gone stale. */
  isWaiting: boolean;
  aiDisclosed: boolean;
  /** Oldest first. */
  postings: PostingHistory[];
};
