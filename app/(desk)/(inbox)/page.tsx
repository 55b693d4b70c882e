import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { ClusterTable } from "@/components/clusters/cluster-table";
import { FollowForm } from "@/components/follow-form";
import { GettingStarted } from "@/components/getting-started";
import { ButtonLink } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { EmptyState, Notice, Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/time";
import { requireAccess } from "@/lib/auth/session";
import { type Actor, can } from "@/lib/services/actor";
import { hasClusters } from "@/lib/services/clusters/list-clusters";
import { INBOX_TABS, type Inbox, type InboxTab, inboxQuerySchema, readInbox } from "@/lib/services/inbox/inbox";
import { countOf } from "@/lib/text/count";
import { MarkSeen, TabKeys } from "./inbox-keys";
import { CandidateList, DuplicateList } from "./lists";
import { PossibleReports } from "./possible-reports";

export const metadata: Metadata = { title: "Inbox" };

const TABS: Record<InboxTab, { label: string; whenEmpty: string }> = {
  new: { label: "New", whenEmpty: "No open cluster has arrived since you last looked." },
  back: { label: "Came back", whenEmpty: "No closed title has returned since you last looked." },
  duplicates: { label: "Likely duplicates", whenEmpty: "No pair of clusters waits for a decision." },
  candidates: { label: "Candidates", whenEmpty: "No candidate patch waits for review." },
  unsure: { label: "Is it a bug?", whenEmpty: "No mail waits to be told from a bug report." },
  snoozed: { label: "Snoozed", whenEmpty: "Press z on a row to put it aside for a week." },
};

function List({ inbox: { list, subsystems }, actor }: { inbox: Inbox; actor: Actor }): ReactNode {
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
  if (list.tab === "candidates") return <CandidateList candidates={list.items} />;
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
  const { db, actor } = await requireAccess("visitor");
  if (actor.role === "visitor") redirect("/clusters");
  if (!(await hasClusters(db))) return <GettingStarted actor={actor} />;
  const inbox = await readInbox(db, actor, await readQuery(inboxQuerySchema, props));
  const { subsystems, seenAt, counts, list } = inbox;
  const tabs = INBOX_TABS.map((tab) => ({
    href: `/?tab=${tab}`,
    label: TABS[tab].label,
    count: counts[tab],
    mayBeMore: tab === "duplicates" && inbox.duplicatesCapped,
    isCurrent: tab === list.tab,
  }));
  const description = (
    <>
      {subsystems.length > 0 ? `Following ${subsystems.join(", ")}` : "All subsystems"}, worst first
      {seenAt && (
        <>
          . Last marked as seen <Time at={seenAt} exact />
        </>
      )}
      .
    </>
  );
  const actions = (
    <>
      <DialogButton label="Follow subsystems" title="Follow subsystems" shortcut="f">
        <p className="text-muted">Your inbox shows only these. With none, it shows everything.</p>
        <FollowForm subsystems={subsystems} />
      </DialogButton>
      {counts.new + counts.back > 0 && <MarkSeen readAt={inbox.readAt} seenAt={seenAt} />}
    </>
  );
  return (
    <Page title="Inbox" description={description} actions={actions}>
      <Tabs label="Inbox" tabs={tabs} />
      <TabKeys tabs={tabs} />
      {list.tab === "duplicates" && inbox.waitingBugs > 0 && (
        <Notice>Still comparing {countOf(inbox.waitingBugs, "bug")} in the background. More pairs may appear.</Notice>
      )}
      <Panel flush>
        <List inbox={inbox} actor={actor} />
        <Pagination page={list.page} perPage={list.perPage} total={list.total} />
      </Panel>
    </Page>
  );
}
