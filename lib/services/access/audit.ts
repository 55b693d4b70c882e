import type { AuditEntry, Database, Prisma, Queryable } from "@/lib/db/client";
import { type Actor, signedBy } from "@/lib/services/actor";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";
import { auditable } from "./audit-values";

/** `values` says what changed. Secrets and long texts are left out here, so that no caller has to remember. */
export async function recordAudit(
  db: Queryable,
  actor: Actor,
  action: string,
  target: string,
  values: object = {},
): Promise<void> {
  await db.auditEntry.create({
    data: { ...signedBy(actor), action, target, values: auditable(values) as Prisma.InputJsonObject },
  });
}

export async function listAudit(db: Database, paging: Paging): Promise<Page<AuditEntry>> {
  const entries = await db.auditEntry.findMany({ orderBy: { id: "desc" }, ...sliceOf(paging) });
  return pageOf(entries, await db.auditEntry.count(), paging);
}
