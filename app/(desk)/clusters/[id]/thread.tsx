import type { ReactNode } from "react";
import { MAILS_PER_PAGE, MailThread } from "@/components/mail/mail-thread";
import { OutsideLink } from "@/components/ui/outside-link";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { archiveUrl } from "@/lib/mail/archive";
import { can } from "@/lib/services/actor";
import { bugThreads } from "@/lib/services/mail/mail-threads";
import { countOf } from "@/lib/text/count";
import { ReporterReply } from "./reporter-reply";
import type { SectionProps } from "./section";

export async function Thread({
  viewer: { db, actor },
  cluster,
  page,
}: SectionProps & { page: number }): Promise<ReactNode> {
  const { items, ...paging } = await bugThreads(db, cluster.bugIds, { page, perPage: MAILS_PER_PAGE });
  const [first] = items;
  if (!first) return null;
  const url = cluster.isSample ? null : archiveUrl(first.messageId);
  return (
    <Panel
      id="mail"
      flush
      className="wrap-anywhere"
      title="Mail"
      description={`${page === 1 ? `Reported by ${first.fromName || first.fromAddress} · ` : ""}${countOf(paging.total, "mail")}`}
      actions={
        <>
          {url && <OutsideLink href={url}>Thread on lore</OutsideLink>}
          {can(actor, "maintainer") && <ReporterReply clusterId={cluster.id} />}
        </>
      }
    >
      <MailThread mails={items} foldsOpeners canDelete={can(actor, "admin")} />
      <Pagination {...paging} name="mailPage" />
    </Panel>
  );
}
