import { z } from "zod";
import { newSecret, passwordMatches } from "@/lib/auth/secrets";
import type { Database } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { storable } from "@/lib/text/decode";

/** All that a session cookie holds. The rest is read on every request, so a change of role counts at once. */
export type SessionClaim = { userId: number; sessionVersion: number };

export const SIGN_IN_LIMIT = { attempts: 10, minutes: 15 };

const SESSION_SECRET: Setting<string> = { key: "sessionSecret", schema: z.string(), fallback: "" };

export const PUBLIC_READING: Setting<boolean> = { key: "publicReading", schema: z.boolean(), fallback: false };

/** Kept in the database, so that several servers accept each other's sessions. */
export function sessionSecret(db: Database): Promise<string> {
  return exclusively(db, SESSION_SECRET.key, async (tx) => {
    const secret = (await readSetting(tx, SESSION_SECRET)) || newSecret();
    await writeSetting(tx, SESSION_SECRET, secret);
    return secret;
  });
}

const normalised = (email: string): string => storable(email).trim().toLowerCase().slice(0, 254);

/** Counted before the password is checked, so that parallel guesses cannot slip past the limit. */
function countAttempt(db: Database, email: string): Promise<void> {
  return exclusively(db, `sign-in:${email}`, async (tx) => {
    await tx.signInFailure.deleteMany({
      where: { failedAt: { lt: new Date(Date.now() - SIGN_IN_LIMIT.minutes * 60_000) } },
    });
    if ((await tx.signInFailure.count({ where: { email } })) >= SIGN_IN_LIMIT.attempts) {
      throw new Refusal("rate_limited", `Too many attempts. Try again in ${SIGN_IN_LIMIT.minutes} minutes.`);
    }
    await tx.signInFailure.create({ data: { email } });
  });
}

export async function checkPassword(db: Database, givenEmail: string, password: string): Promise<SessionClaim | null> {
  const email = normalised(givenEmail);
  await countAttempt(db, email);
  const user = await db.user.findFirst({ where: { email, removedAt: null } });
  if (!(await passwordMatches(password, user?.passwordHash)) || !user) return null;
  await db.signInFailure.deleteMany({ where: { email } });
  return { userId: user.id, sessionVersion: user.sessionVersion };
}

/** For an address that an outside provider has verified. Only invited people get in. */
export async function claimForAddress(db: Database, email: string): Promise<SessionClaim | null> {
  const user = await db.user.findFirst({ where: { email: normalised(email), removedAt: null } });
  return user && { userId: user.id, sessionVersion: user.sessionVersion };
}

export async function actorOfSession(db: Database, { userId, sessionVersion }: SessionClaim): Promise<Actor | null> {
  const user = await db.user.findFirst({ where: { id: userId, sessionVersion, removedAt: null } });
  return user && { name: user.name, role: user.role, userId: user.id, tokenId: null };
}
