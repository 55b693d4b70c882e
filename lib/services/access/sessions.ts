import { z } from "zod";
import { hashSecret, newSecret } from "@/lib/auth/secrets";
import type { Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import type { Actor } from "@/lib/services/actor";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { DAY_MS } from "@/lib/text/dates";

export const SESSION_DAYS = 14;

const COOKIE_KEY: Setting<string> = { key: "cookieKey", schema: z.string(), fallback: "" };

/** Seals cookies, and is no way in by itself. Kept in the database, so that several servers agree on it. */
export function cookieKey(db: Database): Promise<string> {
  return exclusively(db, COOKIE_KEY.key, async (tx) => {
    const key = (await readSetting(tx, COOKIE_KEY)) || newSecret();
    await writeSetting(tx, COOKIE_KEY, key);
    return key;
  });
}

/** Returns the secret for the cookie. Only its hash is stored, so that no copy of the database lets anyone in. */
export async function startSession(db: Queryable, userId: number): Promise<string> {
  const [secret, now] = [newSecret(), new Date()];
  await db.session.deleteMany({ where: { expiresAt: { lt: now } } });
  const session = { secretHash: hashSecret(secret), expiresAt: new Date(+now + SESSION_DAYS * DAY_MS) };
  await db.user.update({ where: { id: userId }, data: { signedInAt: now, sessions: { create: session } } });
  return secret;
}

/** Read on every request, so that signing out or a change of role counts at once. */
export async function actorOfSession(db: Queryable, secret: string): Promise<Actor | null> {
  const session = { secretHash: hashSecret(secret), expiresAt: { gt: new Date() } };
  const user = await db.user.findFirst({ where: { removedAt: null, sessions: { some: session } } });
  return user && { name: user.name, role: user.role, userId: user.id, tokenId: null };
}

export async function endSession(db: Queryable, secret: string): Promise<void> {
  await db.session.deleteMany({ where: { secretHash: hashSecret(secret) } });
}

/** Every session and one-time link from before the change ends with it. */
export async function replacePassword(db: Queryable, userId: number, passwordHash: string | null): Promise<void> {
  await db.user.update({
    where: { id: userId },
    data: { passwordHash, sessions: { deleteMany: {} }, links: { deleteMany: {} } },
  });
}
