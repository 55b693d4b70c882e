import { z } from "zod";
import { hashPassword, hashSecret, newSecret } from "@/lib/auth/secrets";
import type { AccessLinkKind, Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { Refusal } from "@/lib/errors";
import { DAY_MS } from "@/lib/text/dates";
import { recordAudit } from "./audit";
import { replacePassword } from "./sessions";

export const emailField = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@]+@[^\s@]+$/, "must be a mail address");

export const nameField = z.string().trim().min(1, "is missing").max(100);

const LINK_DAYS = 7;

const USES: Record<AccessLinkKind, string> = {
  setup: "Create the first admin",
  invitation: "Accept an invitation",
  reset: "Set a new password through a reset link",
};

const SPENT = "This link has been used or has expired. Ask an admin for a new one.";

/** Returns the link's path. A user's new link ends their older ones. */
export async function createLink(db: Queryable, kind: AccessLinkKind, userId: number | null): Promise<string> {
  const secret = newSecret();
  if (userId !== null) await db.accessLink.deleteMany({ where: { userId } });
  const expiresAt = new Date(Date.now() + LINK_DAYS * DAY_MS);
  await db.accessLink.create({ data: { kind, userId, secretHash: hashSecret(secret), expiresAt } });
  return `/welcome?link=${secret}`;
}

export async function needsFirstAdmin(db: Queryable): Promise<boolean> {
  return (await db.user.count({ where: { role: "admin", removedAt: null } })) === 0;
}

export type LinkDetails = { kind: AccessLinkKind; user: { id: number; email: string; name: string } | null };

export async function readLink(db: Queryable, secret: string): Promise<LinkDetails | null> {
  const link = await db.accessLink.findUnique({ where: { secretHash: hashSecret(secret) }, include: { user: true } });
  if (!link || link.expiresAt < new Date() || link.user?.removedAt) return null;
  return { kind: link.kind, user: link.user && { id: link.user.id, email: link.user.email, name: link.user.name } };
}

/** Creates the first admin, or sets the password of the link's user. Returns the address to sign in with. */
export async function redeemLink(
  db: Database,
  input: { link: string; email?: string; name?: string; password: string },
): Promise<{ email: string }> {
  // Checked before the slow hash too, so that a wrong link costs the server nothing.
  if (!(await readLink(db, input.link))) throw new Refusal("forbidden", SPENT);
  const passwordHash = await hashPassword(input.password);
  return exclusively(db, "users", async (tx) => {
    const link = await readLink(tx, input.link);
    if (!link) throw new Refusal("forbidden", SPENT);
    const [email, name] = [link.user?.email ?? input.email, input.name ?? link.user?.name];
    if (!email || !name) throw new Refusal("invalid_input", "Give your name and mail address.");
    const admin = { name, role: "admin", removedAt: null } as const;
    const user = await tx.user.upsert({
      where: { email },
      create: { email, ...admin },
      update: link.user ? { name } : admin,
    });
    await replacePassword(tx, user.id, passwordHash);
    await tx.accessLink.deleteMany({ where: { userId: link.user?.id ?? null } });
    await tx.signInFailure.deleteMany({ where: { email } });
    const actor = { name, role: user.role, userId: user.id, tokenId: null };
    await recordAudit(tx, actor, USES[link.kind], "/welcome", { email, role: user.role });
    return { email };
  });
}
