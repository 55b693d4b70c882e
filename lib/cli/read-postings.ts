import type { InputFile } from "@/lib/input/input-file";
import { openPaths, type Rejection, rejectionFor } from "@/lib/input/open-paths";
import type { MailMessage } from "@/lib/mail/message";
import { readPatch } from "@/lib/series/patch";
import { patchFileThreader } from "@/lib/series/patch-files";
import type { PatchworkStatus } from "@/lib/series/patchwork";
import { describePosting, type Posting } from "@/lib/series/posting";
import { type MailSummary, summarise } from "@/lib/series/summary";
import { type PostingThread, threadPostings } from "@/lib/series/thread";
import { versionFacts } from "@/lib/series/version-evidence";
import { joinVersions, supersededBy } from "@/lib/series/versions";
import { readMailbox } from "@/lib/sources/mailbox";
import { isPatchworkJson, readPatchworkJson } from "@/lib/sources/patchwork-json";

/** `seriesId` is the root Message-ID of the series' first version. */
type PlaceInSeries = { seriesId: string; superseded: boolean };

export type SeriesThread = PostingThread & PlaceInSeries;

function withSeriesIds(threads: PostingThread[]): SeriesThread[] {
  const places = new Map<string, PlaceInSeries>();
  for (const series of joinVersions(threads.map(versionFacts))) {
    for (const { facts } of series) {
      places.set(facts.id, { seriesId: (series[0]?.facts ?? facts).id, superseded: !!supersededBy(facts, series) });
    }
  }
  return threads.map((thread) => ({ ...thread, ...(places.get(thread.root.messageId) as PlaceInSeries) }));
}

type Found = { message: MailMessage } | PatchworkStatus | { rejection: Rejection };

async function* readFile(file: InputFile): AsyncGenerator<Found> {
  if (!isPatchworkJson(file)) return yield* readMailbox(file);
  for await (const item of readPatchworkJson(file))
    yield* "rejection" in item ? [item] : [...item.mail, ...item.statuses];
}

async function* readPaths(paths: string[]): AsyncGenerator<Found> {
  for await (const input of openPaths(paths)) {
    if ("rejection" in input) yield input;
    if (!("file" in input)) continue;
    try {
      yield* readFile(input.file);
    } catch (error) {
      yield { rejection: rejectionFor(input.file.name, error) };
    }
  }
}

export type ReadMail = {
  threads: SeriesThread[];
  mails: MailSummary[];
  patchwork: Map<string, PatchworkStatus>;
  rejections: Rejection[];
};

/** Threads mailboxes, patch files and folders of them, oldest first. It keeps no text; `onPart` may. */
export async function readThreads(paths: string[], onPart?: (message: MailMessage) => void): Promise<ReadMail> {
  const summaries = new Map<string, MailSummary>();
  const patchwork = new Map<string, PatchworkStatus>();
  const rejections: Rejection[] = [];
  const threaded = patchFileThreader();
  for await (const found of readPaths(paths)) {
    if ("rejection" in found) rejections.push(found.rejection);
    else if ("state" in found) patchwork.set(found.messageId, found);
    else {
      const message = threaded(found.message);
      if (summaries.get(message.messageId)?.placeholder === false) continue;
      const summary = summarise(message);
      summaries.set(summary.messageId, summary);
      if (summary.part) onPart?.(message);
    }
  }
  const mails = [...summaries.values()];
  return { threads: withSeriesIds(threadPostings(mails)), mails, patchwork, rejections };
}

/** The same postings with their cover letters and patches. */
export async function readPostings(paths: string[]): Promise<{ postings: Posting[]; rejections: Rejection[] }> {
  const parts = new Map<string, MailMessage>();
  const { threads, rejections } = await readThreads(paths, (message) => parts.set(message.messageId, message));
  const postings = threads.map((thread) => ({
    ...describePosting(thread),
    seriesId: thread.seriesId,
    coverLetter: parts.get(thread.cover?.messageId ?? "")?.body ?? null,
    patches: thread.patches.flatMap(({ messageId }) => parts.get(messageId) ?? []).map(readPatch),
  }));
  return { postings, rejections };
}
