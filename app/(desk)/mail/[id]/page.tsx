import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readId, readQuery } from "@/app/page-input";
import { MAILS_PER_PAGE, MailThread } from "@/components/mail/mail-thread";
import { ReportQuestion } from "@/components/mail/report-question";
import { ButtonLink } from "@/components/ui/button";
import { Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { ScrollToAnchor } from "@/components/ui/scroll-to-anchor";
import { requireAccess } from "@/lib/auth/session";
import { can } from "@/lib/services/actor";
import { threadOf } from "@/lib/services/mail/mail-threads";
import { pagingFields } from "@/lib/services/paging";
import { countOf } from "@/lib/text/count";

export const metadata: Metadata = { title: "Mail" };

export default async function MailPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const id = await readId(props);
  const { page } = await readQuery(z.object({ page: pagingFields.page }), props);
  if ((await db.message.count({ where: { id } })) === 0) notFound();
  const { items, subject, rootId, isUnsure, bugIds, ...paging } = await threadOf(db, id, {
    page,
    perPage: MAILS_PER_PAGE,
  });
  const actions = bugIds[0] ? (
    <ButtonLink href={`/clusters/${bugIds[0]}`}>Open its bug</ButtonLink>
  ) : (
    can(actor, "maintainer") && <ReportQuestion mailId={rootId} isAsked={isUnsure} opensBug />
  );
  return (
    <Page
      title={subject || "(no subject)"}
      description={`A thread of ${countOf(paging.total, "mail")}.`}
      actions={actions}
    >
      <ScrollToAnchor />
      <Panel flush>
        <MailThread mails={items} foldsOpeners={false} canDelete={can(actor, "admin")} />
        <Pagination {...paging} />
      </Panel>
    </Page>
  );
}
