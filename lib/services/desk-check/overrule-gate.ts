import type { Database } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import type { GateName } from "@/lib/desk-check/measurement";
import { Refusal } from "@/lib/errors";
import { type Actor, signedBy } from "@/lib/services/actor";
import { type ShownDeskCheck, showDeskCheck } from "./show-desk-check";

type PostingGate = { postingId: number; gate: GateName };

/** Sets one gate's objection to one posting aside. The next version is judged afresh. */
export async function overruleGate(
  db: Database,
  actor: Actor,
  { postingId, gate, reason }: PostingGate & { reason: string },
): Promise<ShownDeskCheck> {
  const { gates } = await showDeskCheck(db, postingId);
  if (!gates.some(({ name, status }) => name === gate && status !== "pass"))
    throw new Refusal("conflict", `The ${gate} gate has no objection to this posting.`);
  await exclusively(db, `overrule ${postingId}`, async (tx) => {
    const standing = await tx.gateOverrule.findFirst({ where: { postingId, gate, withdrawnAt: null } });
    if (standing) throw new Refusal("conflict", `${standing.actorName} has already overruled the ${gate} gate.`);
    await tx.gateOverrule.create({ data: { postingId, gate, reason, ...signedBy(actor) } });
  });
  return showDeskCheck(db, postingId);
}

export async function withdrawOverrule(
  db: Database,
  actor: Actor,
  { postingId, gate }: PostingGate,
): Promise<ShownDeskCheck> {
  const { count } = await db.gateOverrule.updateMany({
    where: { postingId, gate, withdrawnAt: null },
    data: { withdrawnAt: new Date(), withdrawnByName: actor.name },
  });
  if (count === 0) throw new Refusal("not_found", `The ${gate} gate is not overruled on this posting.`);
  return showDeskCheck(db, postingId);
}
