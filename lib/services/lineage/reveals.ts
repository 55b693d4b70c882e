import { z } from "zod";
import type { Database } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { Refusal } from "@/lib/errors";
import { REVEAL_FACTORS, type RevealFactor, spanInDays } from "@/lib/lineage/reveal";
import type { Actor } from "@/lib/services/actor";
import { dateField, idField, noteField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { bugsMatching } from "@/lib/services/search/bug-search";
import { formatDay } from "@/lib/text/dates";

export const revealSchema = z.object({
  id: idField,
  revealedAt: dateField.describe("When the fuzzer first could trigger the bug."),
  factor: z.enum(Object.keys(REVEAL_FACTORS) as RevealFactor[]),
  introducedAt: dateField.optional().describe("When its cause was merged. By default, the cause commit's date."),
  note: noteField,
});

/** `scope` says what it replaces: the whole cluster's dates, as the form does, or one bug's. Returns whether anything changed. */
export function setReveal(
  db: Database,
  actor: Actor,
  input: z.output<typeof revealSchema>,
  scope: "cluster" | "bug",
): Promise<boolean> {
  const { id: bugId, revealedAt, factor, introducedAt = null } = input;
  return exclusively(db, "reveals", async (tx) => {
    const cluster = await requireCluster(tx, bugId);
    const { firstSeenAt } = scope === "cluster" ? cluster : await tx.bug.findUniqueOrThrow({ where: { id: bugId } });
    if (spanInDays(revealedAt, firstSeenAt) === null) {
      throw new Refusal(
        "invalid_input",
        `It cannot be revealed on ${formatDay(revealedAt)}: it was already found on ${formatDay(firstSeenAt)}.`,
      );
    }
    if (introducedAt && spanInDays(introducedAt, revealedAt) === null) {
      throw new Refusal("invalid_input", "It cannot be revealed before it was introduced.");
    }
    const values = { bugId, revealedAt, factor, introducedAt, note: input.note || null };
    const isSame = (await tx.reveal.count({ where: values })) > 0;
    const replaced = (scope === "cluster" ? cluster.bugIds : [bugId]).filter((id) => !(isSame && id === bugId));
    await tx.reveal.deleteMany({ where: { bugId: { in: replaced } } });
    if (!isSame) await tx.reveal.create({ data: { ...values, actorName: actor.name } });
    return !isSame;
  });
}

export async function clearReveal(db: Database, id: number): Promise<void> {
  await db.reveal.deleteMany({ where: { bugId: { in: (await requireCluster(db, id)).bugIds } } });
}

/** The one bug that a sheet's cell names, by exact title, number, syzbot id or link. */
export async function bugNamedBy(db: Database, text: string): Promise<number> {
  const { named } = await bugsMatching(db, text);
  const [bug, another] = await db.bug.findMany({
    where: { OR: [named, { title: text, absorbedById: null }] },
    select: { id: true },
    take: 2,
  });
  if (bug && !another) return bug.id;
  throw new Refusal(
    "not_found",
    `"${text.slice(0, 80)}" names ${bug ? "several bugs. Give its syzbot id." : "no bug here. Import the bug first."}`,
  );
}
