import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { passwordMatches } from "@/lib/auth/secrets";
import type { Database } from "@/lib/db/client";
import type { Setting } from "@/lib/services/settings";
import { storable } from "@/lib/text/decode";
import { bookAttempt, type Origin } from "./guess-limit";

export const PUBLIC_READING: Setting<boolean> = { key: "publicReading", schema: z.boolean(), fallback: false };

export const normalisedAddress = (email: string): string => storable(email).trim().toLowerCase().slice(0, 254);

/** Returns the user's id, or null for a wrong address or password. */
export async function checkPassword(
  db: Database,
  givenEmail: string,
  password: string,
  origin: Origin,
): Promise<number | null> {
  const email = normalisedAddress(givenEmail);
  await sleep(await bookAttempt(db, email, origin));
  const user = await db.user.findFirst({ where: { email, removedAt: null } });
  if (!(await passwordMatches(password, user?.passwordHash)) || !user) return null;
  await db.signInFailure.deleteMany({ where: { email, source: origin.source } });
  return user.id;
}

/** For an address that an outside provider has verified. Only invited people get in. */
export async function userIdOfAddress(db: Database, email: string): Promise<number | null> {
  return (await db.user.findFirst({ where: { email: normalisedAddress(email), removedAt: null } }))?.id ?? null;
}
