import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { ClusterTable } from "@/components/clusters/cluster-table";
import { GettingStarted } from "@/components/getting-started";
import { ButtonLink } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { LinkKeys } from "@/components/ui/link-keys";
import { EmptyState, Notice, Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Tabs } from "@/components/ui/tabs";
import { requireAccess } from "@/lib/auth/session";
import { type Actor, can } from "@/lib/services/actor";
import { hasClusters } from "@/lib/services/clusters/list-clusters";
import {
  INBOX_TABS,
  type Inbox,
  type InboxList,
  type InboxTab,
  inboxQuerySchema,
  readInbox,
} from "@/lib/services/inbox/inbox";
import { countOf } from "@/lib/text/count";
import { MarkAllSeen } from "./inbox-keys";
import { DuplicateList } from "./lists";
import { NewsList } from "./news-list";
import { PossibleReports } from "./possible-reports";
import { SetUp } from "./set-up";

export const metadata: Metadata = { title: "Inbox" };

const TABS: Record<InboxTab, { label: string; whenEmpty: string }> = {
  news: {
    label: "Needs you",
    whenEmpty: "Nothing has happened that you have not seen. Old history that is imported is not news.",
  },
  waiting: {
    label: "Waiting",
    whenEmpty: "Nothing is assigned to you, ready to apply, or unanswered for over a week.",
  },
  new: { label: "Bugs to triage", whenEmpty: "No open bug has arrived or come back since you last looked." },
  duplicates: { label: "Likely duplicates", whenEmpty: "No pair of clusters waits for a decision." },
  unsure: { label: "Is it a bug?", whenEmpty: "No mail waits to be told from a bug report." },
  snoozed: { label: "Snoozed", whenEmpty: "Press z on a row to put it aside for a week." },
};

const isNews = (list: InboxList): list is Extract<InboxList, { tab: "news" | "waiting" }> =>
  list.tab === "news" || list.tab === "waiting";

function List({ inbox: { list, subsystems, readAt }, actor }: { inbox: Inbox; actor: Actor }): ReactNode {
  if (list.items.length === 0) {
    return (
      <EmptyState
        title="Nothing here"
        description={TABS[list.tab].whenEmpty}
        actions={<ButtonLink href="/clusters">Browse all clusters</ButtonLink>}
      />
    );
  }
  if (list.tab === "duplicates") return <DuplicateList suggestions={list.items} subsystems={subsystems} />;
  if (isNews(list))
    return (
      <NewsList
        key={list.tab}
        items={list.items}
        canAssign={can(actor, "maintainer")}
        readAt={list.tab === "news" ? readAt : undefined}
      />
    );
  if (list.tab === "unsure") return <PossibleReports mails={list.items} canAnswer={can(actor, "maintainer")} />;
  const abilities = { decide: can(actor, "maintainer"), snooze: list.tab === "snoozed" ? "wake" : "snooze" } as const;
  return (
    <ClusterTable
      key={list.tab}
      rows={list.items}
      abilities={abilities}
      oneStatus={list.items.every(({ status }) => status === "open")}
    />
  );
}

export default async function InboxPage(props: RouteProps): Promise<ReactNode> {
  // A visitor of a public installation has no inbox.
  const viewer = await requireAccess("visitor");
  const { db, actor } = viewer;
  if (actor.role === "visitor") redirect("/clusters");
  if (!(await hasClusters(db)) && (await db.series.findFirst({ select: { id: true } })) === null)
    return <GettingStarted actor={actor} />;
  const inbox = await readInbox(db, actor, await readQuery(inboxQuerySchema, props));
  const { subsystems, counts, list } = inbox;
  const tabs = INBOX_TABS.map((tab) => ({
    href: `/?tab=${tab}`,
    label: TABS[tab].label,
    count: counts[tab],
    mayBeMore: tab === "duplicates" && inbox.duplicatesCapped,
    isCurrent: tab === list.tab,
  }));
  const description =
    subsystems.length > 0
      ? `Following ${subsystems.join(", ")}.`
      : "All subsystems. Set up your own, and your mail addresses, to see what needs you.";
  const actions = (
    <>
      <DialogButton label="Set up" title="Your subsystems and addresses" shortcut="f">
        <SetUp viewer={viewer} />
      </DialogButton>
      {counts.news > 0 && list.tab === "news" && <MarkAllSeen readAt={inbox.readAt} />}
    </>
  );
  return (
    <Page title="Inbox" description={description} actions={actions}>
      <Tabs label="Inbox" tabs={tabs} />
      <LinkKeys
        scroll
        links={tabs.map(({ href, label }, at) => ({ keys: `${at + 1}`, label: `Tab: ${label}`, href }))}
      />
      {list.tab === "duplicates" && inbox.waitingBugs > 0 && (
        <Notice>Still comparing {countOf(inbox.waitingBugs, "bug")} in the background. More pairs may appear.</Notice>
      )}
      <Panel flush>
        <List inbox={inbox} actor={actor} />
        <Pagination
          page={list.page}
          perPage={list.perPage}
          total={list.total}
          mayBeMore={list.tab === "duplicates" && inbox.duplicatesCapped}
        />
      </Panel>
    </Page>
  );
}
