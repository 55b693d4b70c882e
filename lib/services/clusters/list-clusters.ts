import { z } from "zod";
import { sum } from "@/lib/cost/statistics";
import type { Cluster, Database, Prisma } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
import { CLUSTER_STATUSES, type ClusterStatus } from "@/lib/identity/cluster-status";
import { involvementFields, involving } from "@/lib/services/activity/involvement";
import { dateField, flagField } from "@/lib/services/fields";
import { type Page, type Paging, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";
import { bugsMatching } from "@/lib/services/search/bug-search";
import { DAY_MS } from "@/lib/text/dates";

const SORT_COLUMNS = {
  impact: ["impact", "hasReproducer", "lastSeenAt"],
  title: ["title"],
  status: ["status", "impact"],
  reproducer: ["hasReproducer", "impact"],
  bugs: ["bugCount"],
  reports: ["reportCount"],
  firstSeen: ["firstSeenAt"],
  lastSeen: ["lastSeenAt"],
} as const satisfies Record<string, (keyof Cluster)[]>;

export const clusterQuerySchema = z.object({
  q: z
    .string()
    .trim()
    .max(600)
    .optional()
    .describe("Words of a title, function or file; or an id, syzbot address or commit."),
  status: z.enum([...CLUSTER_STATUSES, "all"]).default("all"),
  subsystem: z.string().trim().toLowerCase().max(60).optional(),
  type: z.string().max(60).optional(),
  reproducer: flagField.optional(),
  recurrence: flagField.optional(),
  needsBackport: flagField.optional().describe("Fixed, and a stable branch holds the cause without the fix."),
  ...involvementFields,
  from: dateField.optional().describe("Last seen on or after this date."),
  to: dateField.optional().describe("First seen on or before this day."),
  sort: z.enum(Object.keys(SORT_COLUMNS) as [keyof typeof SORT_COLUMNS]).default("impact"),
  order: z.enum(["asc", "desc"]).default("desc"),
  ...pagingFields,
});

export type ClusterQuery = z.output<typeof clusterQuerySchema>;

export type ClusterRow = Cluster & { guiltyFile: string | null; candidateCount: number };

export type ClusterList = Page<ClusterRow> & {
  /** How many clusters of each status pass the other filters. */
  statusCounts: Record<ClusterStatus, number>;
  /** Counting stopped here, so a count this high may be more. Null when all are exact. */
  countedUpTo: number | null;
};

const NEEDS_BACKPORT: Prisma.ClusterWhereInput = { status: "fixed", bugs: { some: { backportNeeds: { some: {} } } } };

async function filtersOf(db: Database, query: ClusterQuery): Promise<Prisma.ClusterWhereInput> {
  const matching = query.q ? await bugsMatching(db, query.q) : undefined;
  return {
    bugs: matching && { some: { OR: [matching.named, matching.worded] } },
    subsystems: query.subsystem ? { has: query.subsystem } : undefined,
    type: query.type,
    hasReproducer: query.reproducer,
    isRecurrence: query.recurrence,
    AND: [...involving(query).map((some) => ({ bugs: { some } })), ...(query.needsBackport ? [NEEDS_BACKPORT] : [])],
    NOT: query.needsBackport === false ? NEEDS_BACKPORT : undefined,
    lastSeenAt: query.from && { gte: query.from },
    firstSeenAt: query.to && { lt: new Date(+query.to + DAY_MS) },
  };
}

/** One page of clusters as the tables show them. */
export async function clusterRows(
  db: Database,
  where: Prisma.ClusterWhereInput,
  { sort, order, ...paging }: Pick<ClusterQuery, "sort" | "order"> & Paging,
): Promise<ClusterRow[]> {
  const orderBy = [...SORT_COLUMNS[sort], "id"].map((column) => ({ [column]: order }));
  const clusters = await db.cluster.findMany({ where, orderBy, ...sliceOf(paging) });
  const details = await read<Pick<ClusterRow, "id" | "guiltyFile" | "candidateCount">>(db)`
    SELECT id, (SELECT "guiltyFile" FROM "Bug" WHERE id = c."leadBugId"),
      (SELECT count(DISTINCT "seriesId") FROM "Bug" b JOIN "Candidate" ON "bugId" = b.id WHERE "clusterId" = c.id) AS "candidateCount"
    FROM "Cluster" c WHERE id = ${anyId(clusters.map(({ id }) => id))}`;
  return clusters.flatMap((cluster) => details.flatMap((own) => (own.id === cluster.id ? { ...cluster, ...own } : [])));
}

/** A common word matches most clusters, and a page need not count them all. */
const COUNTED_AHEAD = 250;

export async function listClusters(db: Database, query: ClusterQuery, { exact = true } = {}): Promise<ClusterList> {
  const filters = await filtersOf(db, query);
  const status = query.status === "all" ? undefined : query.status;
  const take = query.q && !exact ? sliceOf(query).skip + COUNTED_AHEAD : undefined;
  const countUpTo = async (one: ClusterStatus): Promise<{ status: ClusterStatus; _count: number }> => {
    return { status: one, _count: await db.cluster.count({ where: { ...filters, status: one }, take }) };
  };
  const [rows, counts] = await Promise.all([
    clusterRows(db, { ...filters, status }, query),
    take
      ? Promise.all(CLUSTER_STATUSES.map(countUpTo))
      : db.cluster.groupBy({ by: ["status"], where: filters, _count: true }),
  ]);
  const statusCounts = { open: 0, fix_pending: 0, fixed: 0, closed: 0 };
  for (const count of counts) statusCounts[count.status] = count._count;
  const total = status ? statusCounts[status] : sum(Object.values(statusCounts));
  return { ...pageOf(rows, total, query), statusCounts, countedUpTo: take ?? null };
}

export async function hasClusters(db: Database): Promise<boolean> {
  return (await read<object>(db)`SELECT id FROM "Cluster" LIMIT 1`).length > 0;
}
