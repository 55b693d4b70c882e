import { hashSecret, newSecret } from "@/lib/auth/secrets";
import type { ApiToken, Database } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { type Actor, can, type Role } from "@/lib/services/actor";

export type TokenRow = Pick<ApiToken, "id" | "name" | "role" | "prefix" | "createdAt" | "lastUsedAt"> & {
  owner: string | null;
};

/** So that a busy token does not write on every request. */
const LAST_USED_PRECISION_MS = 60_000;

/** An agent submits candidates, which only a maintainer may delegate. */
export const mayGrant = (maker: Pick<Actor, "role">, role: Role): boolean =>
  can(maker, role === "agent" ? "maintainer" : role);

/** The token is returned once; only its hash is kept. */
export async function createToken(
  db: Database,
  actor: Actor,
  { name, role }: { name: string; role: Role },
): Promise<{ id: number; token: string }> {
  // Otherwise a leaked token could outlive its revocation.
  if (actor.tokenId !== null)
    throw new Refusal("forbidden", "A token cannot make tokens. Sign in, or use the command line.");
  if (!mayGrant(actor, role))
    throw new Refusal("forbidden", `A ${actor.role} cannot make a token with the ${role} role.`);
  const token = `oops_${newSecret()}`;
  const { id } = await db.apiToken.create({
    data: { name, role, secretHash: hashSecret(token), prefix: token.slice(0, 10), userId: actor.userId },
  });
  return { id, token };
}

function visibleTo(actor: Actor): { userId?: number; id?: number } {
  if (can(actor, "admin")) return {};
  return actor.tokenId === null ? { userId: actor.userId ?? 0 } : { id: actor.tokenId };
}

/** An admin sees all tokens, other people their own, and other tokens only themselves. */
export async function listTokens(db: Database, actor: Actor): Promise<TokenRow[]> {
  const tokens = await db.apiToken.findMany({
    where: { revokedAt: null, ...visibleTo(actor) },
    include: { user: { select: { name: true } } },
    orderBy: { id: "desc" },
  });
  return tokens.map(({ id, name, role, prefix, user, createdAt, lastUsedAt }) => {
    return { id, name, role, prefix, owner: user?.name ?? null, createdAt, lastUsedAt };
  });
}

export function describeToken(db: Database, id: number): Promise<{ name: string; role: Role } | null> {
  return db.apiToken.findUnique({ where: { id }, select: { name: true, role: true } });
}

export async function revokeToken(db: Database, actor: Actor, id: number): Promise<void> {
  const { count } = await db.apiToken.updateMany({
    where: { AND: [{ id, revokedAt: null }, visibleTo(actor)] },
    data: { revokedAt: new Date() },
  });
  if (count === 0) throw new Refusal("not_found", `Token ${id} does not exist, or is revoked already.`);
}

/** Null for an unknown or revoked token. A token never has more rights than its maker has now. */
export async function actorOfToken(db: Database, secret: string): Promise<Actor | null> {
  const token = await db.apiToken.findUnique({ where: { secretHash: hashSecret(secret) }, include: { user: true } });
  if (!token || token.revokedAt || token.user?.removedAt) return null;
  let role = token.role;
  if (token.user && !mayGrant(token.user, role)) {
    if (role === "agent") return null;
    role = token.user.role;
  }
  if (Date.now() - +(token.lastUsedAt ?? 0) > LAST_USED_PRECISION_MS) {
    await db.apiToken.update({ where: { id: token.id }, data: { lastUsedAt: new Date() } });
  }
  return { name: `${token.name} (token)`, role, userId: token.userId, tokenId: token.id };
}
