import { isRefusal } from "@/lib/errors";
import type { Rejection } from "@/lib/input/open-paths";
import type { BugRecord } from "./bug-record";
import { BrokenPage } from "./site-client";

/** What a source remembers between runs, in its own terms. */
export type Checkpoints = ReadonlyMap<string, string>;

/** `origin` says where it came from, for messages. */
export type FetchedItem =
  | { kind: "bug"; origin: string; source: string; record: BugRecord }
  | { kind: "message"; origin: string; bytes: Buffer }
  /** An mbox, which may be gzipped. */
  | { kind: "mailbox"; origin: string; bytes: Buffer }
  /** A series, a cover letter or a patch, as Patchwork's API gives it. */
  | { kind: "patchwork"; origin: string; object: unknown; comments: unknown[]; checks: unknown[] }
  | { kind: "rejection"; rejection: Rejection };

/** The items are stored first and the checkpoints after, so a run that stops anywhere loses nothing. */
export type SyncStep = {
  items: FetchedItem[];
  checkpoints?: Record<string, string>;
  /** In the source's own unit: bugs, commits or series. */
  progress: { done: number; total: number };
};

/** A fault in one item is reported and the run goes on. A site that is down or throttling ends the run. */
export function itemRejection(origin: string, error: unknown): FetchedItem {
  if (!isRefusal(error)) throw error;
  if ((error.code === "unavailable" || error.code === "rate_limited") && !(error instanceof BrokenPage)) throw error;
  return { kind: "rejection", rejection: { file: origin, reason: error.message } };
}
