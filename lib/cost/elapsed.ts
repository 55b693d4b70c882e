import { isQuiet } from "@/lib/series/queue";
import { daysBetween } from "./duration";
import type { PostingHistory, SeriesHistory } from "./series-history";
import { addKnown, sumKnown } from "./statistics";

/** Days. The three never overlap, so over all versions they add up to the series' life. Null is unknown. */
export type Elapsed = {
  /** From the last feedback on the version before until this one was posted. The mail cannot show it for the first. */
  turnaround: number | null;
  waiting: number | null;
  underReview: number | null;
  /** Null while no person has answered or decided. */
  toFirstReview: number | null;
  stillWaiting: boolean;
};

/** A series that nobody answered waits until `asOf`. */
export function elapsedOf({ postings, isWaiting }: SeriesHistory, asOf: Date): Elapsed[] {
  return postings.map((posting, index) => {
    const [previous, next] = [postings[index - 1], postings[index + 1]];
    const reviews = reviewTimes(posting);
    const inTime = reviews.filter((time) => !next || time <= next.postedAt);
    const stillWaiting = !next && reviews.length === 0 && isWaiting;
    const waitEnd = inTime[0] ?? (next ? handedBack(posting, next) : stillWaiting ? asOf : undefined);
    return {
      turnaround: previous ? days(handedBack(previous, posting), posting.postedAt) : null,
      waiting: days(posting.postedAt, waitEnd),
      underReview: days(inTime[0], inTime.at(-1)),
      toFirstReview: days(posting.postedAt, reviews[0]),
      stillWaiting,
    };
  });
}

/** From posting to the last review, or until now for one that still waits. */
export function daysInReview({ waiting, underReview }: Elapsed): number | null {
  return addKnown(waiting, underReview);
}

/** Days with the author between versions, and days with the reviewers. The first needs a second version. */
export function daysOnEachSide(
  versions: { elapsed: Elapsed }[],
): Record<"turnaroundDays" | "reviewDays", number | null> {
  return {
    turnaroundDays: sumKnown(versions.map(({ elapsed }) => elapsed.turnaround)),
    reviewDays: sumKnown(versions.map(({ elapsed }) => daysInReview(elapsed))),
  };
}

export function lastActivity({ postings }: SeriesHistory): Date {
  const times = postings.flatMap((posting) => [posting.postedAt, ...posting.decidedAt, ...replyTimes(posting)]);
  return new Date(times.reduce((latest, time) => Math.max(latest, time.getTime()), 0));
}

/** When the next move became the author's: at the last review, else a bot's last word, else at once. */
function handedBack(posting: PostingHistory, next: PostingHistory): Date {
  const lastBefore = (times: Date[]): Date | undefined => times.findLast((time) => time <= next.postedAt);
  const review = lastBefore(reviewTimes(posting));
  // An author who resends an unanswered version was waiting all along.
  if (!review && next.version === posting.version) return next.postedAt;
  return review ?? lastBefore(inOrder(replyTimes(posting, "bot"), posting)) ?? posting.postedAt;
}

/**
 * An outcome is often recorded long after the review, so its time counts only where the mail shows none. One that is
 * recorded after the version has gone stale is tidying up, and says nothing of when anyone looked.
 */
function reviewTimes(posting: PostingHistory): Date[] {
  const inMail = [...replyTimes(posting, "reviewer"), ...(posting.appliedAt ? [posting.appliedAt] : [])];
  const inTime = posting.decidedAt.filter((time) => !isQuiet(posting.postedAt, time));
  return inOrder(inMail.length > 0 ? inMail : inTime, posting);
}

function replyTimes({ replies }: PostingHistory, from?: "reviewer" | "bot"): Date[] {
  return replies.filter((reply) => !from || reply.from === from).map((reply) => reply.sentAt);
}

/** A sender's clock can be wrong, so no answer counts as earlier than the posting. */
function inOrder(times: Date[], { postedAt }: PostingHistory): Date[] {
  return times
    .map((time) => (time.getTime() < postedAt.getTime() ? postedAt : time))
    .sort((a, b) => a.getTime() - b.getTime());
}

function days(from: Date | undefined, to: Date | undefined): number | null {
  return from && to ? Math.max(0, daysBetween(from, to)) : null;
}
