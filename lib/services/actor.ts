export const USER_ROLES = ["viewer", "maintainer", "admin"] as const;
export const TOKEN_ROLES = [...USER_ROLES, "agent"] as const;

export type UserRole = (typeof USER_ROLES)[number];
export type Role = (typeof TOKEN_ROLES)[number];

/** Who is acting: a signed-in user, an API token, the operator, or a visitor of a public installation. */
export type Actor = {
  name: string;
  role: Role | "visitor";
  userId: number | null;
  tokenId: number | null;
};

/** Whoever runs the command line or a job already holds the database. */
export const OPERATOR: Actor = { name: "Command line", role: "admin", userId: null, tokenId: null };

export const VISITOR: Actor = { name: "Visitor", role: "visitor", userId: null, tokenId: null };

export function actorOfUser({ id, name, role }: { id: number; name: string; role: Role }): Actor {
  return { name, role, userId: id, tokenId: null };
}

/** The least that something needs. "visitor" is for reading that an admin may open to the public. */
export type Access = "visitor" | UserRole;

const RANKS: Record<Actor["role"], number> = { agent: -1, visitor: 0, viewer: 1, maintainer: 2, admin: 3 };

/** An agent has none of the others' rights, only those that name it. */
export function can(actor: Pick<Actor, "role">, access: Access): boolean {
  return RANKS[actor.role] >= RANKS[access];
}

/** The columns that record who did something. */
export function signedBy(actor: Actor): { actorName: string; userId: number | null } {
  return { actorName: actor.name, userId: actor.userId };
}
