import type { Database, Prisma } from "@/lib/db/client";
import { type NewsItem, type NewsReader, unseenEvents } from "@/lib/db/queries/news";
import { readAccount, userIdOf } from "@/lib/services/access/account";
import type { Item } from "@/lib/services/activity/items";
import type { Actor } from "@/lib/services/actor";
import { type Page, type Paging, pageFrom } from "@/lib/services/paging";
import { inQueue, queueMoment } from "@/lib/services/postings/queue";
import { DAY_MS } from "@/lib/text/dates";

const OVERDUE_DAYS = 7;
const MOST_WAITING = 500;

export async function newsReaderOf(db: Database, actor: Actor): Promise<NewsReader> {
  const { email, addresses, subsystems, inboxSeenAt } = await readAccount(db, actor);
  return { userId: actor.userId, addresses: [email, ...addresses], subsystems, seenUpTo: inboxSeenAt };
}

/** What stays until it is dealt with, seen or not: one's own assignments, then the queue's ready and overdue series. */
export async function waitingItems(
  db: Database,
  reader: NewsReader,
  moment: Date,
  paging: Paging,
): Promise<Page<NewsItem>> {
  const mine = { some: { involvements: { some: { role: "assignee", userId: reader.userId ?? 0 } } } } as const;
  const select = { id: true, title: true, subsystems: true, isSample: true, circleId: true };
  const queued: Prisma.SeriesWhereInput = {
    ...inQueue(moment),
    subsystems: reader.subsystems.length > 0 ? { hasSome: reader.subsystems } : undefined,
    authorAddress: { notIn: reader.addresses },
  };
  const [clusters, series] = await Promise.all([
    db.cluster.findMany({
      where: { bugs: mine, status: { in: ["open", "fix_pending"] } },
      select: { ...select, lastSeenAt: true },
      orderBy: [{ impact: "desc" }, { id: "asc" }],
      take: MOST_WAITING,
    }),
    db.series.findMany({
      where: { OR: [queued, { postings: mine, fate: "unknown", state: { in: ["new", "under_review", "rfc"] } }] },
      select: {
        ...{ ...select, authorName: true, lastActivityAt: true, waitingSince: true, latestPostingId: true },
        postings: {
          select: {
            id: true,
            involvements: { where: mine.some.involvements.some },
            events: { where: { kind: "approved" }, select: { id: true } },
          },
        },
      },
      orderBy: [{ waitingSince: "asc" }, { id: "asc" }],
      take: MOST_WAITING,
    }),
  ]);
  const waiting = series.flatMap(
    ({ authorName, lastActivityAt, waitingSince, latestPostingId, postings, ...item }): NewsItem[] => {
      const isMine = postings.some(({ involvements }) => involvements.length > 0);
      const isReady = waitingSince && postings.some(({ id, events }) => id === latestPostingId && events.length > 0);
      const isOverdue = waitingSince && +moment - +waitingSince > OVERDUE_DAYS * DAY_MS;
      const reason = isMine ? "assigned" : isReady ? "ready" : isOverdue ? "overdue" : null;
      return reason
        ? [{ ...item, kind: "series", reasons: [reason], by: authorName, at: waitingSince ?? lastActivityAt }]
        : [];
    },
  );
  const assigned = clusters.map(
    ({ lastSeenAt, ...item }): NewsItem => ({
      ...item,
      kind: "cluster",
      reasons: ["assigned"],
      by: "",
      at: lastSeenAt,
    }),
  );
  const order = ["assigned", "ready", "overdue"];
  const rank = ({ reasons }: NewsItem): number => order.indexOf(reasons[0] ?? "");
  return pageFrom(
    [...assigned, ...waiting].sort((a, b) => rank(a) - rank(b)),
    paging,
  );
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
