import { DAY_MS } from "@/lib/text/dates";

/** A request that syzbot has not answered by then was refused or lost. */
export const LONGEST_TEST_MS = 2 * DAY_MS;

/**
 * syzbot forwards a request that missed its lists under a new Message-ID, but answers the original, so only their order
 * ties the two. An answer gets a request only when every one that it could answer holds the same patch.
 */
export function pairWithForwards<
  Request extends { sentAt: Date; identity: string | null },
  Answer extends { ranAt: Date },
>(forwards: Request[], answers: Answer[]): Map<Answer, Request> {
  const pairs = new Map<Answer, Request>();
  let waiting = forwards.toSorted((a, b) => +a.sentAt - +b.sentAt);
  let answered = 0;
  for (const answer of answers.toSorted((a, b) => +a.ranAt - +b.ranAt)) {
    const fresh = waiting.filter(({ sentAt }) => +answer.ranAt - +sentAt <= LONGEST_TEST_MS);
    answered = Math.max(0, answered - (waiting.length - fresh.length));
    const possible = fresh.filter(({ sentAt }) => sentAt <= answer.ranAt);
    const [first] = possible;
    if (first && possible.every(({ identity }) => identity === first.identity)) pairs.set(answer, first);
    const isSettled = ++answered >= possible.length;
    waiting = isSettled ? fresh.slice(possible.length) : fresh;
    if (isSettled) answered = 0;
  }
  return pairs;
}
