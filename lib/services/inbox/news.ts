import { type Database, Prisma } from "@/lib/db/client";
import { type NewsItem, type NewsReader, unseenEvents } from "@/lib/db/queries/news";
import { anyText } from "@/lib/db/read";
import { readAccount, userIdOf } from "@/lib/services/access/account";
import type { Item } from "@/lib/services/activity/items";
import type { Actor } from "@/lib/services/actor";
import { type Page, type Paging, readPage } from "@/lib/services/paging";
import { freshSince, queueMoment } from "@/lib/services/postings/queue";
import { DAY_MS } from "@/lib/text/dates";

const OVERDUE_DAYS = 7;

export async function newsReaderOf(db: Database, actor: Actor): Promise<NewsReader> {
  const { email, addresses, subsystems, inboxSeenAt } = await readAccount(db, actor);
  return { userId: actor.userId, addresses: [email, ...addresses], subsystems, seenUpTo: inboxSeenAt };
}

/** What stays until it is dealt with, seen or not: one's own assignments, then the queue's ready and overdue series. */
export function waitingItems(db: Database, reader: NewsReader, moment: Date, paging: Paging): Promise<Page<NewsItem>> {
  const { userId, subsystems, addresses } = reader;
  const assigned = Prisma.sql`"Involvement" i ON i.role = 'assignee' AND i."userId" = ${userId ?? 0}`;
  const waiting = Prisma.sql`
    SELECT kind, id, title, subsystems, "isSample", "circleId", ARRAY[reason] AS reasons, by, at FROM (
      SELECT 'cluster' AS kind, id, title, subsystems, "isSample", "circleId", 'assigned' AS reason, '' AS by, "lastSeenAt" AS at, impact
      FROM "Cluster" WHERE status IN ('open', 'fix_pending') AND id = ANY(ARRAY(SELECT "clusterId" FROM "Bug" b JOIN ${assigned} AND "bugId" = b.id))
      UNION ALL
      SELECT 'series', id, title, subsystems, "isSample", "circleId", CASE WHEN id = ANY(mine) THEN 'assigned'
          WHEN (SELECT count(*) > 0 FROM "Event" WHERE "postingId" = "latestPostingId" AND kind = 'approved') THEN 'ready'
          WHEN "waitingSince" < ${new Date(+moment - OVERDUE_DAYS * DAY_MS)}::timestamptz THEN 'overdue' END,
        "authorName", COALESCE("waitingSince", "lastActivityAt"), NULL
      FROM "Series", (SELECT ARRAY(SELECT "seriesId" FROM "Posting" p JOIN ${assigned} AND "postingId" = p.id) AS mine) AS own
      WHERE (id = ANY(mine) AND fate = 'unknown' AND state IN ('new', 'under_review', 'rfc'))
        OR ("waitingSince" IS NOT NULL AND "lastActivityAt" >= ${freshSince(moment)}::timestamptz AND NOT "authorAddress" = ${anyText(addresses)}
          AND (${subsystems.length === 0} OR subsystems && ${subsystems}::text[]))
      OFFSET 0
    ) AS item WHERE reason IS NOT NULL`;
  return readPage(db, waiting, "reason <> 'assigned', reason <> 'ready', impact DESC NULLS LAST, at, id", paging);
}

type Marking = { at: Date | null; items?: Item[] };

/**
 * Marks what is in the inbox, or only these items, as far as it had arrived at `at`; null makes everything new again.
 * What the inbox does not show is left as it is. `seenAt` undoes it.
 */
export async function markSeen(db: Database, actor: Actor, { at, items }: Marking): Promise<{ seenAt: Date }> {
  const [userId, seenAt] = [userIdOf(actor), new Date()];
  if (at === null) {
    await db.seenEvent.deleteMany({ where: { userId } });
    await db.user.update({ where: { id: userId }, data: { inboxSeenAt: null } });
    return { seenAt };
  }
  const events = await unseenEvents(db, await newsReaderOf(db, actor), await queueMoment(db));
  const marked = events.filter(
    ({ recordedAt, clusterId, seriesId }) =>
      recordedAt <= at && (items?.some(({ kind, id }) => id === (kind === "cluster" ? clusterId : seriesId)) ?? true),
  );
  await db.seenEvent.createMany({
    data: marked.map(({ id }) => ({ eventId: id, userId, seenAt })),
    skipDuplicates: true,
  });
  return { seenAt };
}

export async function unmarkSeen(db: Database, actor: Actor, seenAt: Date): Promise<void> {
  await db.seenEvent.deleteMany({ where: { userId: userIdOf(actor), seenAt } });
}
