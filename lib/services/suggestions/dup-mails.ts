import { syzbotAddress } from "@/lib/candidate/patch-file";
import type { Queryable } from "@/lib/db/client";
import { isOpen, standingFromEvidence } from "@/lib/identity/cluster-status";
import type { MailDraft } from "@/lib/mail/compose";
import { clusterMembers, evidenceByBug } from "@/lib/services/clusters/members";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";

export type DupMail = { bugId: number; title: string; draft: MailDraft };

const SYZBOT_LIST = "syzkaller-bugs@googlegroups.com";

/** The `#syz dup:` mails that would tell syzbot what this cluster knows: one for each bug that it still has open. */
export async function dupMailsFor(db: Queryable, cluster: ClusterRef): Promise<DupMail[]> {
  if (cluster.bugCount < 2) return [];
  const [members, facts] = await Promise.all([clusterMembers(db, cluster), evidenceByBug(db, cluster)]);
  const bugs = members
    .toSorted((a, b) => +a.firstSeenAt - +b.firstSeenAt || a.id - b.id)
    .flatMap(({ id, title, outsideIds }) => {
      const syzbotId = outsideIds.find(({ source }) => source === "syzbot")?.id;
      return syzbotId ? { id, title, syzbotId, evidence: facts.get(id) ?? [] } : [];
    })
    .filter(({ evidence }) => !evidence.some((fact) => fact.kind === "dup"))
    .map((bug) => ({ ...bug, status: standingFromEvidence(bug.evidence).status }));
  // A duplicate takes its original's fate, so a fixed bug is the best original, and an invalid one is none.
  const open = bugs.filter(({ status }) => isOpen(status));
  const original =
    bugs.find(({ status }) => status === "fixed") ?? open.find(({ id }) => id === cluster.leadBugId) ?? open[0];
  return open.flatMap(({ id, title, syzbotId }) => {
    if (!original || id === original.id) return [];
    const draft = {
      to: [{ name: "", address: syzbotAddress(syzbotId) }],
      cc: [{ name: "", address: SYZBOT_LIST }],
      subject: `Re: [syzbot] ${title}`,
      body: `#syz dup: ${original.title}\n`,
    };
    return { bugId: id, title, draft };
  });
}
