import { z } from "zod";
import { FINDING_CLASS_NAMES, SEVERITIES, suggestClass } from "@/lib/cost/finding";
import type { Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { orNotFound, Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { ledgerNameField } from "@/lib/services/cost-fields";
import { flagField, idField } from "@/lib/services/fields";
import { VERDICT_LOCK } from "./judge-finding";

const MAX_FINDING_CHARACTERS = 10_000;

const editable = z.object({
  text: z.string().trim().min(1).max(MAX_FINDING_CHARACTERS),
  findingClass: z.enum(FINDING_CLASS_NAMES),
  severity: z.enum(SEVERITIES),
  blocker: flagField,
  file: z.string().trim().max(500).nullable(),
  line: idField.nullable(),
});

export const findingChangeSchema = editable.partial().extend({ id: idField });

export const newFindingSchema = findingChangeSchema.extend({
  text: editable.shape.text,
  severity: editable.shape.severity.default("medium"),
  patchNumber: idField.optional(),
  messageId: idField.optional().describe("The stored reply that made it. It gives the author and the patch."),
  authorName: ledgerNameField.optional().describe("By default the reply's sender, else the caller."),
  byAi: flagField.default(false),
});

export async function addFinding(
  db: Queryable,
  actor: Actor,
  { id: postingId, patchNumber, ...finding }: z.output<typeof newFindingSchema>,
): Promise<{ id: number }> {
  const posting = await db.posting.findUnique({
    where: { id: postingId },
    select: { patches: { select: { id: true, number: true } } },
  });
  const { patches } = orNotFound(posting, "That posting");
  const reply = finding.messageId
    ? orNotFound(
        await db.message.findFirst({
          where: { id: finding.messageId, postingId },
          select: { fromName: true, fromAddress: true, patchNumber: true },
        }),
        "That reply to this posting",
      )
    : null;
  const patch = patches.find(({ number }) => number === (patchNumber ?? reply?.patchNumber));
  if (patchNumber && !patch) throw new Refusal("invalid_input", `This posting has no patch ${patchNumber}.`);
  const named = finding.authorName ?? (reply?.fromName || reply?.fromAddress);
  if (finding.byAi && !named) throw new Refusal("invalid_input", "Name the AI reviewer that made this finding.");
  const suggestedClass = suggestClass(finding.text)?.findingClass;
  return db.finding.create({
    data: { ...finding, postingId, patchId: patch?.id, authorName: named ?? actor.name, suggestedClass },
    select: { id: true },
  });
}

export async function changeFinding(
  db: Queryable,
  { id, ...changes }: z.output<typeof findingChangeSchema>,
): Promise<{ id: number }> {
  const finding = orNotFound(await db.finding.findUnique({ where: { id } }), "That finding");
  const rewords = (changes.text ?? finding.text) !== finding.text;
  if (finding.importKey && (rewords || (changes.severity ?? finding.severity) !== finding.severity)) {
    throw new Refusal("conflict", "An imported finding keeps the words and the severity that its reviewer gave it.");
  }
  const suggestedClass = suggestClass(changes.text ?? finding.text)?.findingClass ?? null;
  return db.finding.update({ where: { id }, data: { ...changes, suggestedClass }, select: { id: true } });
}

/** Only for a mistake in entering one: a finding that others have worked with stays. */
export function removeFinding(db: Database, id: number): Promise<{ id: number }> {
  return exclusively(db, VERDICT_LOCK, async (tx) => {
    const finding = orNotFound(await tx.finding.findUnique({ where: { id } }), "That finding");
    if (finding.importKey) throw new Refusal("conflict", "An imported finding cannot be removed. Give it a verdict.");
    const verdicts = await tx.findingVerdict.count({
      where: { withdrawnAt: null, OR: [{ findingId: id }, { sameAsId: id }] },
    });
    if (verdicts > 0) throw new Refusal("conflict", "A verdict rests on this finding. Undo that first.");
    return tx.finding.delete({ where: { id }, select: { id: true } });
  });
}
