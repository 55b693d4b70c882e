import { DEFAULT_FORMULA } from "@/lib/cost/estimate";
import type { LedgerEntry } from "@/lib/cost/ledger";
import type { Costing } from "@/lib/cost/series-cost";
import type { PostingHistory, Reply, SeriesHistory } from "@/lib/cost/series-history";
import { DAY_MS } from "@/lib/text/dates";

/** Days after 1 May 2026. */
export function day(days: number): Date {
  return new Date(Date.UTC(2026, 4, 1) + days * DAY_MS);
}

export const COSTING: Costing = {
  currency: "USD",
  formula: DEFAULT_FORMULA,
  hourlyRate: null,
  prices: new Map(),
  asOf: day(100),
};

export function reply(days: number, more: Partial<Reply> = {}): Reply {
  return { sentAt: day(days), from: "reviewer", person: "ada", words: 100, patch: 1, ...more };
}

export function entry(more: Partial<LedgerEntry>): LedgerEntry {
  const tokens = { input: null, output: null, cached: null };
  const unknown = { minutes: null, model: null, tokens, money: null, person: null };
  return { side: "review", basis: "reported", activity: "review", ...unknown, ...more };
}

export function posting(days: number, more: Partial<PostingHistory> = {}): PostingHistory {
  return {
    id: days,
    appliedAt: null,
    version: 1,
    postedAt: day(days),
    lines: 100,
    patches: [{ number: 1, lines: 100, subsystem: "net" }],
    replies: [],
    decidedAt: [],
    entries: [],
    ...more,
  };
}

export function history(postings: PostingHistory[], more: Partial<SeriesHistory> = {}): SeriesHistory {
  return { id: 1, title: "net: a fix", fate: "unknown", isWaiting: true, aiDisclosed: false, postings, ...more };
}
