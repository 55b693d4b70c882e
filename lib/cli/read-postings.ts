import { openPaths, type Rejection, rejectionFor } from "@/lib/input/open-paths";
import type { MailMessage } from "@/lib/mail/message";
import { readPatch } from "@/lib/series/patch";
import { patchFileThreader } from "@/lib/series/patch-files";
import { describePosting, type Posting } from "@/lib/series/posting";
import { type MailSummary, summarise } from "@/lib/series/summary";
import { type PostingThread, threadPostings } from "@/lib/series/thread";
import { versionFacts } from "@/lib/series/version-evidence";
import { joinVersions } from "@/lib/series/versions";
import { readMailbox } from "@/lib/sources/mailbox";

/** `seriesId` is the root Message-ID of the series' first version. */
export type SeriesThread = PostingThread & { seriesId: string };

function withSeriesIds(threads: PostingThread[]): SeriesThread[] {
  const series = joinVersions(threads.map(versionFacts));
  const firstIds = new Map(
    series.flatMap((versions) => versions.map(({ facts }) => [facts.id, versions[0]?.facts.id])),
  );
  return threads.map((thread) => ({
    ...thread,
    seriesId: firstIds.get(thread.root.messageId) ?? thread.root.messageId,
  }));
}

/** Threads mailboxes, patch files and folders of them, oldest first. It keeps no text; `onPart` may. */
export async function readThreads(
  paths: string[],
  onPart?: (message: MailMessage) => void,
): Promise<{ threads: SeriesThread[]; rejections: Rejection[] }> {
  const summaries = new Map<string, MailSummary>();
  const rejections: Rejection[] = [];
  const threaded = patchFileThreader();
  for await (const input of openPaths(paths)) {
    if ("rejection" in input) rejections.push(input.rejection);
    if (!("file" in input)) continue;
    try {
      for await (const item of readMailbox(input.file)) {
        if ("rejection" in item) {
          rejections.push(item.rejection);
          continue;
        }
        const message = threaded(item.message);
        if (summaries.has(message.messageId)) continue;
        const summary = summarise(message);
        summaries.set(summary.messageId, summary);
        if (summary.part) onPart?.(message);
      }
    } catch (error) {
      rejections.push(rejectionFor(input.file.name, error));
    }
  }
  return { threads: withSeriesIds(threadPostings(summaries.values())), rejections };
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
