import { isPresent, unique } from "@/lib/collections";
import type { Database, Queryable } from "@/lib/db/client";
import { broughtOnlyBy, forgetImport } from "@/lib/db/queries/imported-rows";
import { type Rows, sparing } from "@/lib/db/queries/removal";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import { orNotFound, Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { importState, mayUndo } from "@/lib/services/import/import-runs";
import { carryOut } from "./carry-out";
import { countWork, describePlan, isOwnWork, planRemoval, type Removal, type WorkCount } from "./plan-removal";

/** `kept` is other people's work. What it is about stays with it. */
export type ImportUndoing = Removal & { kept: WorkCount[]; deleted: boolean };

type Wanted = { id: number; preview: boolean; withOthersWork: boolean };

async function requireUndoable(tx: Queryable, actor: Actor, { id, withOthersWork }: Wanted): Promise<void> {
  const run = orNotFound(await tx.importRun.findUnique({ where: { id } }), `Import ${id}`);
  if (run.principal === null)
    throw new Refusal("conflict", "This import is older than the record of what each one brings.");
  if (!mayUndo(actor, run))
    throw new Refusal("forbidden", `Only an admin or ${run.actorName}, who made it, can undo it.`);
  if (withOthersWork && actor.role !== "admin")
    throw new Refusal("forbidden", "Only an admin can remove other people's work.");
  const state = importState(run);
  if (state === "running") throw new Refusal("conflict", "This import is still running.");
  if (state === "undone") throw new Refusal("conflict", "This import has been undone already.");
}

/** Takes out what one import brought and no other did. What has become private beyond its maker's sight stays. */
export function undoImport(db: Database, actor: Actor, wanted: Wanted): Promise<ImportUndoing> {
  const { id: importId, preview, withOthersWork } = wanted;
  return changingIdentity(db, async (tx) => {
    await requireUndoable(tx, actor, wanted);
    const rows: Rows = {
      reportIds: await broughtOnlyBy(tx, "Report", importId),
      messageIds: await broughtOnlyBy(tx, "Message", importId),
      evidenceIds: await broughtOnlyBy(tx, "Evidence", importId),
      reproducerIds: await broughtOnlyBy(tx, "Reproducer", importId),
    };
    const namedBugIds = await broughtOnlyBy(tx, "Bug", importId);
    const { plan, others } = await seeingEveryRow(tx, async () => {
      const whole = await planRemoval(tx, rows, { doubtedBugIds: namedBugIds, importId });
      const others = withOthersWork ? [] : whole.work.filter((work) => !isOwnWork(actor, work));
      if (others.length === 0) return { plan: whole, others };
      const workedOn = await tx.bug.findMany({
        where: { id: { in: others.map(({ bugId }) => bugId).filter(isPresent) } },
      });
      const bugIds = unique(workedOn.flatMap(({ id, absorbedById }) => [id, absorbedById ?? id]));
      const spared = await sparing(tx, rows, bugIds, others.map(({ postingId }) => postingId).filter(isPresent));
      const doubtedBugIds = namedBugIds.filter((id) => !bugIds.includes(id));
      return { plan: await planRemoval(tx, spared, { doubtedBugIds, importId }), others };
    });
    const removal = { ...(await describePlan(tx, actor, plan)), kept: countWork(actor, others) };
    if (preview) return { ...removal, deleted: false };
    await seeingEveryRow(tx, () => carryOut(tx, plan, importId));
    await forgetImport(tx, importId);
    await tx.importRun.update({ where: { id: importId }, data: { undoneAt: new Date(), sourceId: null } });
    return { ...removal, deleted: true };
  });
}
