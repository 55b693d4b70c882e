import { z } from "zod";
import type { Database } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { principalOf } from "@/lib/services/access/reader";
import { type Actor, signedBy } from "@/lib/services/actor";
import { minutesField, tokensField } from "@/lib/services/cost-fields";
import { idField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { type AttachedCandidate, attachCandidate, decideCandidate } from "@/lib/services/mail/attach-candidate";
import { isOwn } from "@/lib/services/own-records";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";

export const attachmentSchema = z.object({
  clusterId: idField,
  text: z.string().optional().describe("A diff, or the output of git format-patch."),
  files: z
    .array(z.object({ name: z.string().max(300), text: z.string() }))
    .max(500)
    .optional()
    .describe("The same as files."),
  title: z.string().trim().max(300).optional().describe("For a bare diff."),
  previousPostingId: idField.optional().describe("The posting that this is the next version of."),
  model: z.string().trim().max(200).optional().describe("The model that wrote it, if one did."),
  inputTokens: tokensField,
  outputTokens: tokensField,
  minutes: minutesField,
});

/** Attaches a patch to a cluster, and records what it took to make. Doing it again replaces one's own figures only. */
export function attachWithCost(
  db: Database,
  actor: Actor,
  input: z.output<typeof attachmentSchema>,
): Promise<AttachedCandidate> {
  const { clusterId, text, title, previousPostingId, model, inputTokens, outputTokens, minutes } = input;
  return changingIdentity(db, async (tx) => {
    const { leadBugId } = await requireCluster(tx, clusterId);
    const files = input.files?.map((file) => ({ name: file.name, bytes: Buffer.from(file.text) }));
    const attached = await attachCandidate(tx, actor, { bugId: leadBugId, text, files, title, previousPostingId });
    const { postingId } = attached;
    if (model) {
      await tx.submission.createMany({ data: [{ postingId, model, actorName: actor.name }], skipDuplicates: true });
      await tx.submission.updateMany({
        where: { postingId, OR: [{ actorName: actor.name }, { model: null }] },
        data: { model },
      });
    }
    const figures = { inputTokens, outputTokens, minutes };
    if (Object.values(figures).some((figure) => typeof figure === "number")) {
      const earlier = await tx.costEntry.findMany({ where: { postingId, importKey: { startsWith: "attached:" } } });
      const importKey =
        earlier.find((entry) => isOwn(actor, entry))?.importKey ?? `attached:${postingId}:${principalOf(actor)}`;
      const entry = { ...figures, model: model || undefined, ...signedBy(actor) };
      const kind = { side: "generation", activity: "writing", basis: "reported" } as const;
      await tx.costEntry.upsert({
        where: { importKey },
        create: { ...entry, ...kind, postingId, importKey },
        update: entry,
      });
    }
    if (model) await refreshSeriesOf(tx, [postingId]);
    return attached;
  });
}

/** Makes a series that is here already a candidate of a cluster, or no longer one. */
export function linkCandidate(
  db: Database,
  actor: Actor,
  { clusterId, postingId, attached }: { clusterId: number; postingId: number; attached: boolean },
): Promise<{ changed: boolean }> {
  return changingIdentity(db, async (tx) => {
    const cluster = await requireCluster(tx, clusterId);
    const found = await tx.series.findFirst({
      where: { postings: { some: { id: postingId } } },
      include: { candidates: true },
    });
    const series = orNotFound(found, `Series ${postingId}`);
    if (attached && series.isSample !== cluster.isSample)
      throw new Refusal("invalid_input", "Sample data cannot be linked to real data.");
    const linkedBugIds = series.candidates.map(({ bugId }) => bugId).filter((id) => cluster.bugIds.includes(id));
    const bugIds = attached ? (linkedBugIds.length > 0 ? [] : [cluster.leadBugId]) : linkedBugIds;
    for (const bugId of bugIds) await decideCandidate(tx, { postingId, bugId, attached, actorName: actor.name });
    return { changed: bugIds.length > 0 };
  });
}
