import { z } from "zod";
import type { Database } from "@/lib/db/client";
import { type NewsItem, newsItems } from "@/lib/db/queries/news";
import { read } from "@/lib/db/read";
import { userIdOf } from "@/lib/services/access/account";
import type { Actor } from "@/lib/services/actor";
import { type ClusterRow, clusterRows } from "@/lib/services/clusters/list-clusters";
import { type UnsureMail, unsureMail } from "@/lib/services/mail/mail-threads";
import { type Page, type Paging, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";
import { freshSince, queueMoment } from "@/lib/services/postings/queue";
import type { SuggestionView } from "@/lib/services/suggestions/describe-suggestions";
import { listSuggestions } from "@/lib/services/suggestions/list-suggestions";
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
  const [{ toTriage, ...news }, waiting, suggestions, unsure, snoozed] = await Promise.all([
    newsItems(db, reader, { moment }, sliceOf(pageFor("news"))),
    waitingItems(db, reader, moment, pageFor("waiting")),
    listSuggestions(db, actor, { subsystems, ...pageFor("duplicates") }),
    unsureMail(db, pageFor("unsure"), freshSince(moment)),
    read<{ clusterId: number }>(db)`
      SELECT DISTINCT "clusterId" FROM "Snooze" JOIN "Bug" b ON b.id = "bugId"
      WHERE "userId" = ${userIdOf(actor)} AND until > ${readAt}::timestamptz`,
  ]);
  const clusterIds = { new: toTriage, snoozed: snoozed.map(({ clusterId }) => clusterId) };
  const counts = {
    news: news.total,
    waiting: waiting.total,
    new: toTriage.length,
    duplicates: suggestions.total,
    unsure: unsure.total,
    snoozed: snoozed.length,
  };
  const listed = async (): Promise<InboxList> => {
    if (tab === "news") return { tab, ...paging, ...news };
    if (tab === "waiting") return { tab, ...waiting };
    if (tab === "duplicates") return { tab, ...pageOf(suggestions.items, counts[tab], paging) };
    if (tab === "unsure") return { tab, ...unsure };
    const rows = await clusterRows(db, { id: { in: clusterIds[tab] } }, { sort: "impact", order: "desc", ...paging });
    return { tab, ...pageOf(rows, counts[tab], paging) };
  };
  const { isCapped: duplicatesCapped, waitingBugs } = suggestions;
  return { subsystems, readAt, counts, duplicatesCapped, waitingBugs, list: await listed() };
}
