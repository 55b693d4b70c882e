import { z } from "zod";
import type { Reason } from "@/lib/activity/describe";
import type { Database, Prisma } from "@/lib/db/client";
import { type NewsItem, newsItems, unseenEvents } from "@/lib/db/queries/news";
import { STALE_DAYS } from "@/lib/series/queue";
import { userIdOf } from "@/lib/services/access/account";
import type { Actor } from "@/lib/services/actor";
import { type ClusterRow, clusterRows } from "@/lib/services/clusters/list-clusters";
import { type UnsureMail, unsureMail } from "@/lib/services/mail/mail-threads";
import { type Page, type Paging, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";
import { queueMoment } from "@/lib/services/postings/queue";
import type { SuggestionView } from "@/lib/services/suggestions/describe-suggestions";
import { listSuggestions } from "@/lib/services/suggestions/list-suggestions";
import { DAY_MS } from "@/lib/text/dates";
import { newsReaderOf, waitingItems } from "./news";

export const INBOX_TABS = ["news", "waiting", "new", "duplicates", "unsure", "snoozed"] as const;
export type InboxTab = (typeof INBOX_TABS)[number];

export const inboxQuerySchema = z.object({ tab: z.enum(INBOX_TABS).default("news"), ...pagingFields });

export type InboxList =
  | ({ tab: "news" | "waiting" } & Page<NewsItem>)
  | ({ tab: "new" | "snoozed" } & Page<ClusterRow>)
  | ({ tab: "duplicates" } & Page<SuggestionView>)
  | ({ tab: "unsure" } & Page<UnsureMail>);

export type Inbox = {
  subsystems: string[];
  /** Pass it back to mark as seen only what this answer held. */
  readAt: Date;
  counts: Record<InboxTab, number>;
  /** True when there are more likely duplicates than were counted. */
  duplicatesCapped: boolean;
  /** Bugs that have yet to be compared with the others. */
  waitingBugs: number;
  list: InboxList;
};

const TO_TRIAGE: Reason[] = ["new_bug", "came_back", "reopened", "routed", "woke"];

/** What needs one person, in the subsystems that they follow. */
export async function readInbox(
  db: Database,
  actor: Actor,
  { tab, ...paging }: z.output<typeof inboxQuerySchema>,
): Promise<Inbox> {
  const readAt = new Date();
  const [reader, moment] = await Promise.all([newsReaderOf(db, actor), queueMoment(db)]);
  const { subsystems } = reader;
  const pageFor = (own: InboxTab): Paging => (own === tab ? paging : { page: 1, perPage: 0 });
  const [events, waiting, suggestions, unsure] = await Promise.all([
    unseenEvents(db, reader, moment),
    waitingItems(db, reader, moment, pageFor("waiting")),
    listSuggestions(db, actor, { subsystems, ...pageFor("duplicates") }),
    unsureMail(db, pageFor("unsure"), new Date(+moment - STALE_DAYS * DAY_MS)),
  ]);
  const fresh = events.flatMap(({ clusterId, reason }) => (clusterId && TO_TRIAGE.includes(reason) ? clusterId : []));
  const filters: Record<"new" | "snoozed", Prisma.ClusterWhereInput> = {
    new: { id: { in: fresh }, status: "open" },
    snoozed: { bugs: { some: { snoozes: { some: { userId: userIdOf(actor), until: { gt: readAt } } } } } },
  };
  const counts = {
    news: new Set(events.map(({ clusterId, seriesId }) => `${clusterId} ${seriesId}`)).size,
    waiting: waiting.total,
    new: await db.cluster.count({ where: filters.new }),
    duplicates: suggestions.total,
    unsure: unsure.total,
    snoozed: await db.cluster.count({ where: filters.snoozed }),
  };
  const listed = async (): Promise<InboxList> => {
    if (tab === "news") return { tab, ...paging, ...(await newsItems(db, reader, { moment }, sliceOf(paging))) };
    if (tab === "waiting") return { tab, ...waiting };
    if (tab === "duplicates") return { tab, ...pageOf(suggestions.items, counts[tab], paging) };
    if (tab === "unsure") return { tab, ...unsure };
    return {
      tab,
      ...pageOf(await clusterRows(db, filters[tab], { sort: "impact", order: "desc", ...paging }), counts[tab], paging),
    };
  };
  const { isCapped: duplicatesCapped, waitingBugs } = suggestions;
  return { subsystems, readAt, counts, duplicatesCapped, waitingBugs, list: await listed() };
}
