import type { Queryable } from "@/lib/db/client";
import { isOpen, standingFromEvidence } from "@/lib/identity/cluster-status";
import { evidenceInForce } from "@/lib/identity/evidence";
import type { MailDraft } from "@/lib/mail/compose";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";

export type DupMail = { bugId: number; title: string; draft: MailDraft };

const SYZBOT_LIST = "syzkaller-bugs@googlegroups.com";

/** The `#syz dup:` mails that would tell syzbot what this cluster knows: one for each bug that it still has open. */
export async function dupMailsFor(db: Queryable, cluster: ClusterRef): Promise<DupMail[]> {
  if (cluster.bugCount < 2) return [];
  const fromSyzbot = { source: "syzbot" };
  const rows = await db.bug.findMany({
    where: { clusterId: cluster.id, absorbedById: null, outsideIds: { some: fromSyzbot } },
    select: { id: true, title: true, evidence: true, outsideIds: { where: fromSyzbot, orderBy: { rank: "asc" } } },
    orderBy: [{ firstSeenAt: "asc" }, { id: "asc" }],
  });
  const bugs = rows
    .map((bug) => ({ ...bug, evidence: evidenceInForce(bug.evidence) }))
    .filter(({ evidence }) => !evidence.some((fact) => fact.kind === "dup"))
    .map((bug) => ({ ...bug, status: standingFromEvidence(bug.evidence).status }));
  // A duplicate takes its original's fate, so a fixed bug is the best original, and an invalid one is none.
  const open = bugs.filter(({ status }) => isOpen(status));
  const original =
    bugs.find(({ status }) => status === "fixed") ?? open.find(({ id }) => id === cluster.leadBugId) ?? open[0];
  return open.flatMap(({ id, title, outsideIds }) => {
    if (!original || id === original.id) return [];
    const draft = {
      to: [{ name: "", address: `syzbot+${outsideIds[0]?.id}@syzkaller.appspotmail.com` }],
      cc: [{ name: "", address: SYZBOT_LIST }],
      subject: `Re: [syzbot] ${title}`,
      body: `#syz dup: ${original.title}\n`,
    };
    return { bugId: id, title, draft };
  });
}
