import type { AuditEntry, Database } from "@/lib/db/client";
import { type Actor, signedBy } from "@/lib/services/actor";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";

export async function recordAudit(db: Database, actor: Actor, action: string, target: string): Promise<void> {
  await db.auditEntry.create({ data: { ...signedBy(actor), action, target } });
}

export async function listAudit(db: Database, paging: Paging): Promise<Page<AuditEntry>> {
  const entries = await db.auditEntry.findMany({ orderBy: { id: "desc" }, ...sliceOf(paging) });
  return pageOf(entries, await db.auditEntry.count(), paging);
}
