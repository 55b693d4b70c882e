import { z } from "zod";
import { VERDICT_NAMES } from "@/lib/candidate/verdict";
import type { Database } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";
import { type Actor, signedBy } from "@/lib/services/actor";
import { minutesField } from "@/lib/services/cost-fields";
import { noteField } from "@/lib/services/fields";
import { requireMayWithdraw } from "@/lib/services/own-records";
import { type CandidateRef, requireCandidate } from "./find-candidate";

export const verdictFields = {
  verdict: z.enum(VERDICT_NAMES),
  minutes: minutesField.describe("The time that judging it took. Left out, it is unknown."),
  note: noteField.describe("Agents and later drafting runs read it."),
};

type VerdictInput = CandidateRef & z.output<z.ZodObject<typeof verdictFields>>;

/** Records a person's verdict and, in the ledger, its minutes. */
export function judgeCandidate(db: Database, actor: Actor, input: VerdictInput): Promise<{ verdictId: number }> {
  const { postingId, verdict, minutes, note } = input;
  return db.$transaction(async (tx) => {
    await requireCandidate(tx, input);
    const cost = { side: "review", activity: "review", basis: "reported", note: `Judged ${verdict}` } as const;
    const entry =
      minutes == null ? null : await tx.costEntry.create({ data: { ...cost, postingId, minutes, ...signedBy(actor) } });
    const data = { postingId, verdict, note: note || null, costEntryId: entry?.id, ...signedBy(actor) };
    return { verdictId: (await tx.candidateVerdict.create({ data })).id };
  });
}

/** Undoes a verdict: the one before it stands again, and its minutes leave the ledger. */
export function withdrawVerdict(db: Database, actor: Actor, id: number): Promise<{ verdictId: number }> {
  return db.$transaction(async (tx) => {
    const verdict = orNotFound(
      await tx.candidateVerdict.findFirst({ where: { id, withdrawnAt: null } }),
      `Verdict ${id}`,
    );
    requireMayWithdraw(actor, verdict);
    await tx.candidateVerdict.update({ where: { id }, data: { withdrawnAt: new Date() } });
    if (verdict.costEntryId) await tx.costEntry.deleteMany({ where: { id: verdict.costEntryId } });
    return { verdictId: id };
  });
}
