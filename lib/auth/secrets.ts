import { createHash, randomBytes } from "node:crypto";
import { compare, hash, truncates } from "bcryptjs";
import { z } from "zod";

const BCRYPT_COST = 11;

export const passwordField = z
  .string()
  .min(10, "must have at least 10 characters")
  .refine((password) => !truncates(password), "must be at most 72 bytes long");

export function hashPassword(password: string): Promise<string> {
  return hash(password, BCRYPT_COST);
}

/** Takes as long for an unknown user as for a known one, so that timing does not tell who has an account. */
export async function passwordMatches(password: string, passwordHash: string | null | undefined): Promise<boolean> {
  if (passwordHash) return compare(password, passwordHash);
  await hashPassword(password);
  return false;
}

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** A random secret cannot be guessed, so a fast hash is enough to keep it out of the database. */
export function hashSecret(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}
