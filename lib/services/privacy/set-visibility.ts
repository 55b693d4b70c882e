import { z } from "zod";
import { unique } from "@/lib/collections";
import type { Circle, Database, Queryable } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { type Visibility, visibilityField } from "@/lib/services/access/circles";
import { principalOf } from "@/lib/services/access/reader";
import { type Actor, can } from "@/lib/services/actor";
import { idField, listField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { moveCluster, movePostings } from "./move-to-circle";

export const visibilitySchema = z.object({
  id: idField,
  visibility: visibilityField,
  userIds: listField(idField).optional().describe("The people to add. Left out, they stay as they are."),
  tokenIds: listField(idField).optional().describe("The tokens to add, likewise."),
});

type Wanted = Omit<z.output<typeof visibilitySchema>, "id">;

type Choice = { id: number; name: string; role: string };

export type VisibilityView = {
  visibility: Visibility;
  /** Who made it private. */
  ownerName: string | null;
  userIds: number[];
  tokenIds: number[];
  /** Those who could be added. Null for a reader who may not change it. */
  choices: { users: Choice[]; tokens: Choice[] } | null;
};

type Subject = { circleId: number | null; moveTo: (circleId: number | null) => Promise<void> };

export const SUBJECTS = {
  async cluster(db: Queryable, id: number): Promise<Subject> {
    const cluster = await requireCluster(db, id);
    return { circleId: cluster.circleId, moveTo: (circleId) => moveCluster(db, cluster, circleId) };
  },
  async series(db: Queryable, id: number): Promise<Subject> {
    const found = await db.series.findFirst({
      where: { postings: { some: { id } } },
      select: { circleId: true, postings: { select: { id: true } } },
    });
    const { circleId, postings } = orNotFound(found, `Series ${id}`);
    const postingIds = postings.map((posting) => posting.id);
    return { circleId, moveTo: (to) => movePostings(db, postingIds, to) };
  },
};

export type SubjectKind = keyof typeof SUBJECTS;

function idsOf(kind: "user" | "token", circle: Pick<Circle, "members"> | null): number[] {
  return (circle?.members ?? []).flatMap((name) => (name.startsWith(`${kind}:`) ? Number(name.split(":")[1]) : []));
}

function mayChange(actor: Actor, circle: Circle | null): boolean {
  return can(actor, "maintainer") && (!circle || actor.role === "admin" || circle.owner === principalOf(actor));
}

async function choices(db: Queryable): Promise<NonNullable<VisibilityView["choices"]>> {
  const listing = { select: { id: true, name: true, role: true }, orderBy: { name: "asc" } } as const;
  return {
    users: await db.user.findMany({ ...listing, where: { removedAt: null } }),
    tokens: await db.apiToken.findMany({ ...listing, where: { revokedAt: null } }),
  };
}

async function viewOf(db: Queryable, actor: Actor, circle: Circle | null): Promise<VisibilityView> {
  return {
    visibility: circle ? "private" : "team",
    ownerName: circle?.ownerName ?? null,
    userIds: idsOf("user", circle),
    tokenIds: idsOf("token", circle),
    choices: mayChange(actor, circle) ? await choices(db) : null,
  };
}

function circleOf(db: Queryable, { circleId }: Subject): Promise<Circle | null> {
  return circleId === null ? Promise.resolve(null) : db.circle.findUniqueOrThrow({ where: { id: circleId } });
}

export async function getVisibility(
  db: Database,
  actor: Actor,
  kind: SubjectKind,
  id: number,
): Promise<VisibilityView> {
  return viewOf(db, actor, await circleOf(db, await SUBJECTS[kind](db, id)));
}

async function membersFor(db: Queryable, actor: Actor, before: Circle | null, wanted: Wanted): Promise<string[]> {
  const { users, tokens } = await choices(db);
  const named = (kind: "user" | "token", known: Choice[], ids: number[] | undefined): string[] => {
    const unknown = ids?.find((id) => !known.some((choice) => choice.id === id));
    if (unknown) throw new Refusal("invalid_input", `There is no ${kind} ${unknown}.`);
    return (ids ?? idsOf(kind, before)).map((id) => `${kind}:${id}`);
  };
  // Whoever made a token must be able to see what their script has hidden.
  const maker = !before && actor.tokenId !== null && actor.userId !== null ? [`user:${actor.userId}`] : [];
  return unique([...maker, ...named("user", users, wanted.userIds), ...named("token", tokens, wanted.tokenIds)]).sort();
}

/** Other things may share the old circle, so a change of readers always makes a new one. */
export function setVisibility(
  db: Database,
  actor: Actor,
  kind: SubjectKind,
  { id, ...wanted }: z.output<typeof visibilitySchema>,
): Promise<VisibilityView> {
  return changingIdentity(db, async (tx) => {
    const subject = await SUBJECTS[kind](tx, id);
    const before = await circleOf(tx, subject);
    if (!mayChange(actor, before)) {
      throw new Refusal(
        "forbidden",
        `Only an admin or ${before?.ownerName}, who made it private, can change who sees it.`,
      );
    }
    let after: Circle | null = null;
    if (wanted.visibility === "private") {
      const members = await membersFor(tx, actor, before, wanted);
      const { owner, ownerName } = before ?? { owner: principalOf(actor), ownerName: actor.name };
      const isSame = before && String(before.members) === String(members);
      after = isSame ? before : await tx.circle.create({ data: { owner, ownerName, members } });
    }
    if (after !== before) await subject.moveTo(after?.id ?? null);
    return viewOf(tx, actor, after);
  });
}
