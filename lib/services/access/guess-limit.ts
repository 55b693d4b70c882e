import type { Database } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { Refusal } from "@/lib/errors";

/** Where a password comes from. `known` is a browser or session that has proved to be the account's owner before. */
export type Origin = { source: string; known: boolean };

export const GUESS_LIMIT = { free: 5, stepMs: 500, longestWaitMs: 30_000, memoryMs: 3_600_000, strangers: 500 };

const TOO_MANY = "Too many wrong passwords are being tried.";

/**
 * Books an attempt's turn, and returns how long it must wait for it. Each source queues by itself, and its turns
 * move apart with each wrong password, so a guesser gains nothing by asking in parallel and holds up nobody else.
 */
export function bookAttempt(db: Database, email: string, { source, known }: Origin, now = Date.now()): Promise<number> {
  const { free, stepMs, longestWaitMs, memoryMs, strangers } = GUESS_LIMIT;
  return exclusively(db, `sign-in:${email}`, async (tx) => {
    await tx.signInFailure.deleteMany({ where: { failedAt: { lt: new Date(now - memoryMs) } } });
    // No single source can get this far, so these are guesses spread over many addresses.
    if (!known && (await tx.signInFailure.count({ where: { email } })) >= strangers) {
      throw new Refusal("rate_limited", `${TOO_MANY} Use a browser that you have signed in with, or a reset link.`);
    }
    const failures = await tx.signInFailure.aggregate({
      where: { email, source },
      _count: true,
      _max: { failedAt: true },
    });
    const gap = Math.min(Math.max(0, failures._count + 1 - free) * stepMs, longestWaitMs);
    const wait = Math.max(0, Number(failures._max.failedAt) + gap - now);
    if (wait > longestWaitMs) throw new Refusal("rate_limited", `${TOO_MANY} Try again in a minute.`);
    await tx.signInFailure.create({ data: { email, source, failedAt: new Date(now + wait) } });
    return wait;
  });
}
