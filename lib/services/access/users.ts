import type { Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { orNotFound, Refusal } from "@/lib/errors";
import type { Role, UserRole } from "@/lib/services/actor";
import { createLink, needsFirstAdmin } from "./links";
import { replacePassword } from "./sessions";

export type UserRow = { id: number; email: string; name: string; role: Role; hasPassword: boolean; createdAt: Date };

export async function listUsers(db: Database): Promise<UserRow[]> {
  const users = await db.user.findMany({ where: { removedAt: null }, orderBy: { name: "asc" } });
  return users.map(({ id, email, name, role, passwordHash, createdAt }) => {
    return { id, email, name, role, hasPassword: passwordHash !== null, createdAt };
  });
}

/** Returns the path of the link to hand to them; no mail is sent. */
export function inviteUser(
  db: Database,
  { email, name, role }: { email: string; name?: string; role: UserRole },
): Promise<{ id: number; link: string }> {
  return exclusively(db, "users", async (tx) => {
    if (await tx.user.findFirst({ where: { email, removedAt: null } })) {
      throw new Refusal("conflict", `${email} already has an account.`);
    }
    const details = { name: name ?? email.replace(/@.*/, ""), role, removedAt: null };
    const { id } = await tx.user.upsert({ where: { email }, create: { email, ...details }, update: details });
    return { id, link: await createLink(tx, "invitation", id) };
  });
}

export async function createResetLink(
  db: Database,
  where: { id: number } | { email: string },
): Promise<{ link: string }> {
  const user = await db.user.findFirst({ where: { ...where, removedAt: null } });
  return { link: await createLink(db, "reset", orNotFound(user, "That user").id) };
}

export function describeUser(db: Database, id: number): Promise<{ email: string; role: Role } | null> {
  return db.user.findUnique({ where: { id }, select: { email: true, role: true } });
}

/** An invitation may never be taken up, so it does not count. */
function countWorkingAdmins(db: Queryable): Promise<number> {
  const hasComeIn = [{ passwordHash: { not: null } }, { signedInAt: { not: null } }];
  return db.user.count({ where: { role: "admin", removedAt: null, OR: hasComeIn } });
}

function changeUser(db: Database, id: number, change: (tx: Queryable) => Promise<unknown>): Promise<void> {
  return exclusively(db, "users", async (tx) => {
    const user = orNotFound(await tx.user.findFirst({ where: { id, removedAt: null } }), `User ${id}`);
    const adminsBefore = await countWorkingAdmins(tx);
    await change(tx);
    if (adminsBefore > 0 && (await countWorkingAdmins(tx)) === 0) {
      throw new Refusal("conflict", "This is the last admin who has signed in. Wait until another admin has.");
    }
    if (user.role === "admin" && (await needsFirstAdmin(tx))) {
      throw new Refusal("conflict", "This is the last admin. Make someone else an admin first.");
    }
  });
}

export function setUserRole(db: Database, id: number, role: UserRole): Promise<void> {
  return changeUser(db, id, (tx) => tx.user.update({ where: { id }, data: { role } }));
}

/** Their sessions, tokens and links stop working at once, and stay dead if they are invited again. */
export function removeUser(db: Database, id: number): Promise<void> {
  return changeUser(db, id, async (tx) => {
    const now = new Date();
    await tx.user.update({ where: { id }, data: { removedAt: now, signedInAt: null } });
    await replacePassword(tx, id, null);
    await tx.apiToken.updateMany({ where: { userId: id, revokedAt: null }, data: { revokedAt: now } });
  });
}
