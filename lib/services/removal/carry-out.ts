import type { Queryable } from "@/lib/db/client";
import { deleteCrashRows, deleteMailRows } from "@/lib/db/queries/removal";
import { linkedIds } from "@/lib/db/shared-keys";
import { forgetSightings } from "@/lib/services/identity/apply-sightings";
import { refreshBugs } from "@/lib/services/identity/refresh";
import { threadMessages } from "@/lib/services/mail/thread-mail";
import { derivePostedFixes } from "@/lib/services/postings/derive-posted-fixes";
import { pendingPostingIds, refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { markWithdrawal } from "@/lib/services/privacy/move-to-circle";
import type { Plan } from "./plan-removal";

/** Deletes what the plan names, and derives again all that it bore on. Call inside `changingIdentity`, seeing every row. */
export async function carryOut(tx: Queryable, plan: Plan, importId: number | null = null): Promise<void> {
  await forgetSightings(tx, {
    OR: [
      { mail: { id: { in: plan.messageIds } } },
      { evidence: { bugId: { in: plan.bugIds } } },
      { evidenceId: { in: plan.evidenceIds } },
    ],
  });
  await refreshBugs(tx, await deleteCrashRows(tx, plan, plan.bugIds, importId));

  const gone = new Set(plan.messageIds);
  const neighbours = (await linkedIds(tx, "ThreadKey", plan.messageIds)).filter((id) => !gone.has(id));
  const left = await deleteMailRows(tx, plan.messageIds, plan.postingIds);
  const threaded = await threadMessages(tx, neighbours);
  await refreshSeriesOf(tx, [...left.postingIds, ...threaded, ...(await pendingPostingIds(tx))]);
  await derivePostedFixes(tx, left.bugIds);
  await markWithdrawal(tx);
}
