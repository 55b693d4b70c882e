import { hashPassword } from "@/lib/auth/secrets";
import type { Database, User } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { orNotFound, Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { replacePassword } from "./sessions";
import { checkPassword } from "./sign-in";

export type Account = Pick<User, "email" | "name" | "subsystems" | "addresses" | "inboxSeenAt">;

const select = { email: true, name: true, subsystems: true, addresses: true, inboxSeenAt: true };

export function userIdOf(actor: Actor): number {
  if (actor.userId === null) throw new Refusal("forbidden", "This belongs to a person, and this token has no owner.");
  return actor.userId;
}

export async function readAccount(db: Database, actor: Actor): Promise<Account> {
  const [account] = await read<Account>(db)`
    SELECT email, name, subsystems, addresses, "inboxSeenAt" FROM "User" WHERE id = ${userIdOf(actor)}`;
  return orNotFound(account, "That account");
}

function requirePerson(actor: Actor, toDo: string): void {
  if (actor.tokenId !== null) throw new Refusal("forbidden", `A token cannot ${toDo}. Sign in to do that.`);
}

/** Minutes logged here replace the estimate for an account's addresses, so one address is one person's. */
async function requireUnclaimed(db: Database, userId: number, addresses: string[]): Promise<void> {
  const other = await db.user.findFirst({
    where: {
      id: { not: userId },
      removedAt: null,
      OR: [{ email: { in: addresses } }, { addresses: { hasSome: addresses } }],
    },
  });
  if (other) throw new Refusal("conflict", `One of these addresses is on ${other.name}'s account.`);
}

export async function updateAccount(
  db: Database,
  actor: Actor,
  data: { name?: string; subsystems?: string[]; addresses?: string[] },
): Promise<Account> {
  if (data.name !== undefined) requirePerson(actor, "rename its owner");
  if (data.addresses) await requireUnclaimed(db, userIdOf(actor), data.addresses);
  return db.user.update({ where: { id: userIdOf(actor) }, data, select });
}

/** Ends all of the user's sessions and unused links. */
export async function changePassword(
  db: Database,
  actor: Actor,
  { currentPassword, newPassword }: { currentPassword: string; newPassword: string },
): Promise<void> {
  requirePerson(actor, "change its owner's password");
  const { email } = await readAccount(db, actor);
  const userId = await checkPassword(db, email, currentPassword, { source: "signed in", known: true });
  if (userId === null) throw new Refusal("forbidden", "The current password is wrong.");
  await replacePassword(db, userId, await hashPassword(newPassword));
}
