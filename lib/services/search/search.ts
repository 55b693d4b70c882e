import type { Cluster, Database, Prisma, Series } from "@/lib/db/client";
import { containing } from "@/lib/db/like";
import { type Actor, can } from "@/lib/services/actor";
import { SUBSYSTEMS } from "@/lib/subsystem/subsystem-map";
import { bugsMatching } from "./bug-search";
import { findByHash } from "./find-by-hash";
import { bareQuery, queryWords } from "./query-words";
import { lookUpAddress, type MailHit, searchSubjects } from "./search-mail";

export type SearchResults = {
  /** `bug` is the member that matched. */
  clusters: { cluster: Cluster; bug: { id: number; title: string } }[];
  series: Series[];
  /** Mail whose subject no cluster or series above has. */
  mail: MailHit[];
  /** The subsystem that the text names. */
  subsystem: string | null;
};

const MOST_CLUSTERS = 8;
const MOST_SERIES = 5;

/** The closest kind of match first, and within one kind the last seen. */
async function searchClusters(db: Database, kinds: Prisma.BugWhereInput[]): Promise<SearchResults["clusters"]> {
  const hits: SearchResults["clusters"] = [];
  for (const where of kinds) {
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
  const words = queryWords(text);
  const titled = { AND: words.map((word) => ({ title: containing(word) })) };
  const inPostings = (where: Prisma.PostingWhereInput): Prisma.SeriesWhereInput => ({ postings: { some: where } });
  const kinds = [
    inPostings(titled),
    inPostings({ patches: { some: titled } }),
    inPostings({ patches: { some: { touched: { hasEvery: words } } } }),
    { authorName: { equals: bareQuery(text), mode: "insensitive" } } as const,
  ];
  const hits: Series[] = [];
  for (const kind of kinds) {
    if (hits.length === MOST_SERIES) break;
    const where = { ...kind, id: { notIn: hits.map(({ id }) => id) } };
    hits.push(
      ...(await db.series.findMany({ where, orderBy: { lastActivityAt: "desc" }, take: MOST_SERIES - hits.length })),
    );
  }
  // A pull request repeats the patches that it carries.
  return hits.sort((a, b) => Number(a.kind !== "patches") - Number(b.kind !== "patches"));
}

/** One box for everything: titles, functions, files, ids, commits, subsystems, authors, and mail by subject or address. */
export async function search(db: Database, actor: Actor, text: string): Promise<SearchResults> {
  const isMember = can(actor, "viewer");
  const addressed = isMember ? await lookUpAddress(db, text) : null;
  if (addressed) {
    const { bugIds, seriesId, mail } = addressed;
    const series = seriesId ? await db.series.findMany({ where: { id: seriesId } }) : [];
    return { clusters: await searchClusters(db, [{ id: { in: bugIds } }]), series, mail, subsystem: null };
  }
  const bare = bareQuery(text);
  const subsystem = Object.hasOwn(SUBSYSTEMS, bare.toLowerCase()) ? bare.toLowerCase() : null;
  const { named, headed, worded } = await bugsMatching(db, text);
  const routed = subsystem ? [{ cluster: { subsystems: { has: subsystem } } }] : [];
  const [clusters, series] = await Promise.all([
    searchClusters(db, [named, { title: bare }, ...routed, headed, worded]),
    isMember ? searchSeries(db, text) : [],
  ]);
  const shown = [...clusters.map(({ bug }) => bug.title), ...series.map(({ title }) => title)];
  return { clusters, series, mail: isMember ? await searchSubjects(db, text, shown) : [], subsystem };
}
