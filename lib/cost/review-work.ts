import { groupBy } from "@/lib/collections";
import { type LoggedSample, MAX_LINES_READ_PER_MAIL, type ReviewWork } from "./estimate";
import type { LedgerEntry } from "./ledger";
import type { PostingHistory } from "./series-history";
import { sum } from "./statistics";

/** One reviewer's work on each patch that they answered; null stands for the cover letter. */
export type WorkByPatch = Map<number | null, ReviewWork>;

/** A reviewer reads each patch that they answer once. An answer to the cover letter alone stands for the posting. */
export function workByReviewer({ replies, patches, lines }: PostingHistory): Map<string, WorkByPatch> {
  const sizes = new Map(patches.map((patch) => [patch.number, patch.lines]));
  const mails = replies.filter((reply) => reply.from === "reviewer");
  const byPerson = [...groupBy(mails, (mail) => mail.person)].map(([person, own]): [string, WorkByPatch] => {
    const byPatch = groupBy(own, (mail) => mail.patch);
    const work = [...byPatch].map(([patch, answers]): [number | null, ReviewWork] => {
      const size = patch === null ? (byPatch.size === 1 ? lines : 0) : (sizes.get(patch) ?? 0);
      const words = sum(answers.map((mail) => mail.words));
      return [patch, { mails: answers.length, words, linesRead: Math.min(size, MAX_LINES_READ_PER_MAIL) }];
    });
    return [person, new Map(work)];
  });
  return new Map(byPerson);
}

export function totalWork(pieces: ReviewWork[]): ReviewWork {
  const total = (unit: keyof ReviewWork): number => sum(pieces.map((work) => work[unit]));
  return { mails: total("mails"), words: total("words"), linesRead: total("linesRead") };
}

/** Such an entry stands in place of the estimate from its own person's mail, and of nobody else's. */
export function isReviewTime({ activity, minutes }: LedgerEntry): boolean {
  return activity === "review" && minutes !== null;
}

/** What the formula can be fitted to: the minutes that one person really logged, beside that person's own mail. */
export function loggedSamples(posting: PostingHistory): LoggedSample[] {
  const logged = posting.entries.filter((entry) => isReviewTime(entry) && entry.basis !== "estimated");
  return [...workByReviewer(posting)].flatMap(([person, work]) => {
    const minutes = sum(logged.map((entry) => (entry.person === person ? (entry.minutes ?? 0) : 0)));
    return minutes > 0 ? { ...totalWork([...work.values()]), minutes, person } : [];
  });
}
