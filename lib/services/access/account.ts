import { hashPassword } from "@/lib/auth/secrets";
import type { Database } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { checkPassword } from "./sign-in";

export type Account = { email: string; name: string; subsystems: string[]; inboxSeenAt: Date | null };

const select = { email: true, name: true, subsystems: true, inboxSeenAt: true };

export function userIdOf(actor: Actor): number {
  if (actor.userId === null) throw new Refusal("forbidden", "This belongs to a person, and this token has no owner.");
  return actor.userId;
}

export function readAccount(db: Database, actor: Actor): Promise<Account> {
  return db.user.findUniqueOrThrow({ where: { id: userIdOf(actor) }, select });
}

export function updateAccount(
  db: Database,
  actor: Actor,
  data: { name?: string; subsystems?: string[] },
): Promise<Account> {
  return db.user.update({ where: { id: userIdOf(actor) }, data, select });
}

/** Ends all of the user's sessions. */
export async function changePassword(
  db: Database,
  actor: Actor,
  { currentPassword, newPassword }: { currentPassword: string; newPassword: string },
): Promise<void> {
  const { email } = await readAccount(db, actor);
  if (!(await checkPassword(db, email, currentPassword)))
    throw new Refusal("forbidden", "The current password is wrong.");
  await db.user.update({
    where: { email },
    data: { passwordHash: await hashPassword(newPassword), sessionVersion: { increment: 1 } },
  });
}
