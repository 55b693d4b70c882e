import { openPaths, type Rejection, rejectionFor } from "@/lib/input/open-paths";
import { readPatch } from "@/lib/series/patch";
import type { Posting } from "@/lib/series/posting";
import { parseSubject } from "@/lib/series/subject";
import { readMailbox } from "@/lib/sources/mailbox";

/** The postings in mailboxes, patch files and folders of them, oldest first. */
export async function readPostings(paths: string[]): Promise<{ postings: Posting[]; rejections: Rejection[] }> {
  const postings = new Map<string, Posting>();
  const rejections: Rejection[] = [];
  for await (const input of openPaths(paths)) {
    if ("rejection" in input) rejections.push(input.rejection);
    if (!("file" in input)) continue;
    try {
      for await (const item of readMailbox(input.file)) {
        if ("rejection" in item) {
          rejections.push(item.rejection);
          continue;
        }
        const { message } = item;
        const subject = parseSubject(message.subject);
        const patch = readPatch(message);
        if (subject.isReply || (subject.part !== 0 && patch.files.length === 0)) continue;
        const parent =
          (subject.part ?? 0) > 0 && subject.total !== 1 ? postings.get(message.inReplyTo ?? "") : undefined;
        const posting: Posting = parent ?? {
          rootMessageId: message.messageId,
          seriesId: message.messageId,
          title: subject.title,
          version: subject.version ?? 1,
          rfc: subject.rfc,
          author: message.from,
          date: message.date,
          patchCount: subject.total ?? 1,
          complete: false,
          insertions: 0,
          deletions: 0,
          coverLetter: subject.part === 0 ? message.body : null,
          patches: [],
        };
        postings.set(posting.rootMessageId, posting);
        if (subject.part === 0) continue;
        posting.patches.push(patch);
        posting.insertions += patch.insertions;
        posting.deletions += patch.deletions;
        posting.complete = posting.patches.length >= posting.patchCount;
      }
    } catch (error) {
      rejections.push(rejectionFor(input.file.name, error));
    }
  }
  return { postings: [...postings.values()], rejections };
}
