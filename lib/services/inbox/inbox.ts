import { z } from "zod";
import { unique } from "@/lib/collections";
import type { Cluster, Database, Prisma, Series } from "@/lib/db/client";
import { readAccount, userIdOf } from "@/lib/services/access/account";
import type { Actor } from "@/lib/services/actor";
import { type ClusterRow, clusterRows } from "@/lib/services/clusters/list-clusters";
import type { SuggestionView } from "@/lib/services/duplicates/describe-suggestions";
import { listSuggestions } from "@/lib/services/duplicates/list-suggestions";
import { type Page, type Paging, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";
import { type UnsureMail, unsureMail } from "@/lib/services/reports/mail-threads";

export const INBOX_TABS = ["new", "back", "duplicates", "candidates", "unsure", "snoozed"] as const;
export type InboxTab = (typeof INBOX_TABS)[number];

export const inboxQuerySchema = z.object({ tab: z.enum(INBOX_TABS).default("new"), ...pagingFields });

export type WaitingCandidate = { id: number; series: Series; cluster: Cluster };

export type InboxList =
  | ({ tab: "new" | "back" | "snoozed" } & Page<ClusterRow>)
  | ({ tab: "duplicates" } & Page<SuggestionView>)
  | ({ tab: "candidates" } & Page<WaitingCandidate>)
  | ({ tab: "unsure" } & Page<UnsureMail>);

export type Inbox = {
  subsystems: string[];
  seenAt: Date | null;
  /** Pass it back to mark as seen only what this answer held. */
  readAt: Date;
  counts: Record<InboxTab, number>;
  /** True when there are more likely duplicates than were counted. */
  duplicatesCapped: boolean;
  /** Bugs that have yet to be compared with the others. */
  waitingBugs: number;
  list: InboxList;
};

type Filters = Record<"new" | "back" | "snoozed", Prisma.ClusterWhereInput> & {
  candidates: Prisma.CandidateWhereInput;
};

async function filtersFor(
  db: Database,
  actor: Actor,
  { subsystems, seenAt, readAt }: Pick<Inbox, "subsystems" | "seenAt" | "readAt">,
): Promise<Filters> {
  const since = { gt: seenAt ?? new Date(0) };
  const snoozes = await db.snooze.findMany({
    where: { userId: userIdOf(actor), until: since },
    select: { until: true, bug: { select: { clusterId: true } } },
  });
  const idsOf = (isAsleep: boolean): number[] =>
    unique(snoozes.filter(({ until }) => until > readAt === isAsleep).map(({ bug }) => bug.clusterId));
  const awake: Prisma.ClusterWhereInput = {
    id: { notIn: idsOf(true) },
    subsystems: subsystems.length > 0 ? { hasSome: subsystems } : undefined,
  };
  // A snooze that has run out makes its cluster new again.
  const woken = { id: { in: idsOf(false) } };
  return {
    new: { ...awake, status: "open", isRecurrence: false, OR: [{ arrivedAt: since }, woken] },
    back: {
      ...awake,
      status: "open",
      isRecurrence: true,
      OR: [{ bugs: { some: { sequence: { gt: 1 }, createdAt: since } } }, woken],
    },
    snoozed: { id: { in: idsOf(true) } },
    candidates: {
      series: { state: { in: ["new", "under_review"] } },
      bug: { cluster: { ...awake, status: { in: ["open", "fix_pending"] } } },
    },
  };
}

async function waitingCandidates(
  db: Database,
  where: Prisma.CandidateWhereInput,
  paging: Paging,
): Promise<WaitingCandidate[]> {
  const candidates = await db.candidate.findMany({
    where,
    select: { id: true, series: true, bug: { select: { cluster: true } } },
    orderBy: [
      { bug: { cluster: { impact: "desc" } } },
      { bug: { cluster: { hasReproducer: "desc" } } },
      { createdAt: "asc" },
      { id: "asc" },
    ],
    ...sliceOf(paging),
  });
  return candidates.map(({ id, series, bug }) => ({ id, series, cluster: bug.cluster }));
}

/** What waits for one person in the subsystems that they follow: the worst first, and reproducible before not. */
export async function readInbox(
  db: Database,
  actor: Actor,
  { tab, ...paging }: z.output<typeof inboxQuerySchema>,
): Promise<Inbox> {
  const { subsystems, inboxSeenAt: seenAt } = await readAccount(db, actor);
  const scope = { subsystems, seenAt, readAt: new Date() };
  const filters = await filtersFor(db, actor, scope);
  const [fresh, back, snoozed, candidates, suggestions, unsure] = await Promise.all([
    db.cluster.count({ where: filters.new }),
    db.cluster.count({ where: filters.back }),
    db.cluster.count({ where: filters.snoozed }),
    db.candidate.count({ where: filters.candidates }),
    listSuggestions(db, actor, { subsystems, ...(tab === "duplicates" ? paging : { page: 1, perPage: 0 }) }),
    unsureMail(db, tab === "unsure" ? paging : { page: 1, perPage: 0 }),
  ]);
  const counts = { new: fresh, back, snoozed, candidates, duplicates: suggestions.total, unsure: unsure.total };
  const listed = async (): Promise<InboxList> => {
    if (tab === "duplicates") return { tab, ...pageOf(suggestions.items, counts[tab], paging) };
    if (tab === "unsure") return { tab, ...unsure };
    if (tab === "candidates")
      return { tab, ...pageOf(await waitingCandidates(db, filters[tab], paging), counts[tab], paging) };
    return {
      tab,
      ...pageOf(await clusterRows(db, filters[tab], { sort: "impact", order: "desc", ...paging }), counts[tab], paging),
    };
  };
  const { isCapped: duplicatesCapped, waitingBugs } = suggestions;
  return { ...scope, counts, duplicatesCapped, waitingBugs, list: await listed() };
}
