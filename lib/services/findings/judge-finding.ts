import { z } from "zod";
import type { Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { orNotFound, Refusal } from "@/lib/errors";
import { type Actor, signedBy } from "@/lib/services/actor";
import { minutesField } from "@/lib/services/cost-fields";
import { flagField, idField, noteField } from "@/lib/services/fields";
import { requireMayWithdraw } from "@/lib/services/own-records";

export const VERDICT_LOCK = "finding verdicts";

export const verdictSchema = z.object({
  id: idField,
  verdict: z.enum(["confirmed", "false", "pre_existing", "same_as_human"]),
  sameAsId: idField.optional().describe("The human finding that it repeats, if that is recorded."),
  minutes: minutesField,
  timed: flagField.optional().describe("The minutes come from a timer, so they count as measured."),
  note: noteField.describe("Why. For a false finding it becomes the evaluation case's explanation."),
});

export function judgeFinding(
  db: Database,
  actor: Actor,
  { id: findingId, verdict, sameAsId, minutes, timed, note }: z.output<typeof verdictSchema>,
): Promise<{ verdictId: number }> {
  return exclusively(db, VERDICT_LOCK, async (tx) => {
    const finding = await tx.finding.findUnique({
      where: { id: findingId },
      select: { byAi: true, posting: { select: { id: true, seriesId: true } } },
    });
    const { byAi, posting } = orNotFound(finding, "That finding");
    if (verdict === "same_as_human" && !byAi) {
      throw new Refusal("invalid_input", "Only an AI reviewer's finding can be the same as a human one.");
    }
    if (sameAsId) {
      const where = { id: sameAsId, byAi: false, posting: { seriesId: posting.seriesId } };
      if (verdict !== "same_as_human" || (await tx.finding.count({ where })) === 0) {
        throw new Refusal(
          "invalid_input",
          "sameAsId goes with same_as_human, and names a human finding of this series.",
        );
      }
    }
    const { id } = await tx.findingVerdict.create({
      data: { findingId, verdict, sameAsId, note: note || null, ...signedBy(actor) },
    });
    if (typeof minutes === "number") {
      const entry = { side: "review", activity: "checking", basis: timed ? "measured" : "reported" } as const;
      await tx.costEntry.create({
        data: { ...entry, minutes, postingId: posting.id, findingVerdictId: id, ...signedBy(actor) },
      });
    }
    await followLatestVerdict(tx, findingId);
    return { verdictId: id };
  });
}

/** The verdict before it stands again, and its minutes leave the ledger. */
export function withdrawVerdict(db: Database, actor: Actor, id: number): Promise<{ findingId: number }> {
  return exclusively(db, VERDICT_LOCK, async (tx) => {
    const verdict = orNotFound(await tx.findingVerdict.findFirst({ where: { id, withdrawnAt: null } }), "That verdict");
    requireMayWithdraw(actor, verdict);
    await tx.findingVerdict.update({ where: { id }, data: { withdrawnAt: new Date() } });
    await tx.costEntry.deleteMany({ where: { findingVerdictId: id } });
    await followLatestVerdict(tx, verdict.findingId);
    return { findingId: verdict.findingId };
  });
}

async function followLatestVerdict(tx: Queryable, findingId: number): Promise<void> {
  const latest = await tx.findingVerdict.findFirst({
    where: { findingId, withdrawnAt: null },
    orderBy: { id: "desc" },
  });
  await tx.finding.update({
    where: { id: findingId },
    data: { verdict: latest?.verdict ?? "unverified", sameAsId: latest?.sameAsId ?? null },
  });
}
