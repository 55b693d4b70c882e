import type { Cluster, Database, Series } from "@/lib/db/client";
import { containing } from "@/lib/db/like";
import { type Actor, can } from "@/lib/services/actor";
import { bugsMatching } from "@/lib/services/clusters/bug-search";
import { findByHash } from "@/lib/services/fates/find-by-hash";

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

/** The closest kind of match first, and within one kind the last seen. */
async function searchClusters(db: Database, text: string): Promise<SearchResults["clusters"]> {
  const { named, headed, worded } = await bugsMatching(db, text);
  const hits: SearchResults["clusters"] = [];
  for (const where of [named, { title: text }, headed, worded]) {
    if (hits.length === MOST_CLUSTERS) break;
    // From the clusters' side, a common word is answered by the first few rows of their index.
    const clusters = await db.cluster.findMany({
      where: { bugs: { some: where }, id: { notIn: hits.map(({ cluster }) => cluster.id) } },
      include: { bugs: { where, select: { id: true, title: true }, orderBy: { lastSeenAt: "desc" } } },
      orderBy: { lastSeenAt: "desc" },
      take: MOST_CLUSTERS - hits.length,
    });
    for (const { bugs, ...cluster } of clusters) if (bugs[0]) hits.push({ cluster, bug: bugs[0] });
  }
  return hits;
}

async function searchSeries(db: Database, text: string): Promise<Series[]> {
  const { postingIds } = await findByHash(db, text);
  if (postingIds.length > 0) {
    const where = { postings: { some: { id: { in: postingIds } } } };
    return db.series.findMany({ where, orderBy: [{ kind: "asc" }, { firstPostedAt: "asc" }], take: MOST_SERIES });
  }
  const words = text
    .replace(/^(?:re:\s*|\[[^\]]*\]\s*)+/i, "")
    .split(/\s+/)
    .filter(Boolean)
    .slice(0, 12);
  if (words.length === 0) return [];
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
