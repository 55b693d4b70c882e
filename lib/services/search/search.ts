import type { Cluster, Database, Series } from "@/lib/db/client";
import { containing } from "@/lib/db/like";
import { type Actor, can } from "@/lib/services/actor";
import { bugsMatching } from "@/lib/services/clusters/bug-search";

export type SearchResults = {
  /** `bug` is the member that matched. */
  clusters: { cluster: Cluster; bug: { id: number; title: string } }[];
  series: Series[];
};

const MOST_CLUSTERS = 8;
const MOST_SERIES = 5;

/** From "<id>", "Message-ID: <id>" or a link to a list archive. */
function messageIdIn(text: string): string | undefined {
  const isLink = /^https?:\/\//.test(text);
  const found = (isLink ? /\/([^/\s]+(?:@|%40)[^/\s#?]+)/ : /^(?:message-id:\s*)?<?([^\s<>]+@[^\s<>]+)>?$/i).exec(
    text,
  )?.[1];
  try {
    return found && isLink ? decodeURIComponent(found) : found;
  } catch {
    return found;
  }
}

/** The series that a mail belongs to, and the syzbot address of the report that it is or answers. */
async function lookUpMessage(db: Database, text: string): Promise<{ series?: Series; syzbotAddress?: string }> {
  const messageId = messageIdIn(text);
  const select = { references: true, posting: { select: { series: true } } };
  const message = messageId ? await db.message.findUnique({ where: { messageId }, select }) : null;
  if (!messageId || !message) return {};
  const report = await db.message.findFirst({
    where: { messageId: { in: [messageId, ...message.references] }, fromAddress: { startsWith: "syzbot+" } },
    select: { fromAddress: true },
  });
  return { series: message.posting?.series, syzbotAddress: report?.fromAddress };
}

async function searchClusters(db: Database, text: string): Promise<SearchResults["clusters"]> {
  const { named, worded } = await bugsMatching(db, text);
  const select = { id: true, title: true, cluster: true };
  const take = 3 * MOST_CLUSTERS;
  const bugs = [
    ...(await db.bug.findMany({ where: named, select, take })),
    ...(await db.bug.findMany({ where: { title: text }, select, take })),
    ...(await db.bug.findMany({ where: worded, select, orderBy: { lastSeenAt: "desc" }, take })),
  ];
  const firstOfCluster = bugs.filter(
    (bug, index) => bugs.findIndex(({ cluster }) => cluster.id === bug.cluster.id) === index,
  );
  return firstOfCluster.slice(0, MOST_CLUSTERS).map(({ cluster, ...bug }) => ({ cluster, bug }));
}

function searchSeries(db: Database, text: string): Promise<Series[]> {
  const words = text
    .replace(/^(?:re:\s*|\[[^\]]*\]\s*)+/i, "")
    .split(/\s+/)
    .filter(Boolean)
    .slice(0, 12);
  if (words.length === 0) return Promise.resolve([]);
  const titled = { AND: words.map((word) => ({ title: containing(word) })) };
  return db.series.findMany({
    where: { OR: [titled, { postings: { some: { patches: { some: titled } } } }] },
    orderBy: { lastActivityAt: "desc" },
    take: MOST_SERIES,
  });
}

/** One box for everything: titles, functions, files, ids, syzbot addresses, commits, Message-IDs and series. */
export async function search(db: Database, actor: Actor, text: string): Promise<SearchResults> {
  if (!can(actor, "viewer")) return { clusters: await searchClusters(db, text), series: [] };
  const mail = await lookUpMessage(db, text);
  const [clusters, series] = await Promise.all([
    searchClusters(db, mail.syzbotAddress ?? text),
    mail.series ? [mail.series] : searchSeries(db, text),
  ]);
  return { clusters, series };
}
