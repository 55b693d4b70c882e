import type { Stack } from "@/lib/crash/crash";
import type { Database, Finding, Prisma, Queryable, Reproducer, Review } from "@/lib/db/client";
import type { Actor } from "@/lib/services/actor";
import { type ClusterRef, requireCluster } from "@/lib/services/identity/find-cluster";
import { clusterLineage, type Lineage } from "@/lib/services/lineage/cluster-lineage";
import { storedCrash } from "@/lib/services/reports/parsed-columns";
import { readSetting } from "@/lib/services/settings";
import type { LoadedTestRun } from "@/lib/services/test-runs/load-test-runs";
import { AGENT_LIMIT, countUnreviewed } from "./agent-limit";
import { type ClusterBug, listClusterBugs } from "./export-candidate";
import type { KnownFix } from "./known-fix";
import { type CandidateEvidence, listCandidates } from "./list-candidates";

const MAX_REPORTS = 50;
const MAX_REPRODUCERS = 20;
const MAX_REPLIES = 50;

const REPORT = {
  id: true,
  bugId: true,
  title: true,
  seenAt: true,
  kernelRepository: true,
  kernelCommit: true,
  configUrl: true,
  text: true,
  crash: true,
} as const;

export type ContextReport = Omit<Prisma.ReportGetPayload<{ select: typeof REPORT }>, "crash"> & { stacks: Stack[] };

export type Feedback = {
  reviews: Pick<Review, "postingId" | "outcome" | "note" | "createdAt">[];
  findings: Pick<Finding, "postingId" | "text" | "severity" | "file" | "line" | "byAi" | "verdict">[];
  replies: { postingId: number | null; fromName: string; sentAt: Date; body: string }[];
};

export type SubsystemGuidance = { subsystem: string; version: number; markdown: string };

export type ClusterContext = {
  cluster: Pick<ClusterRef, "id" | "title" | "type" | "status" | "statusReason" | "subsystems" | "reportCount">;
  bugs: ClusterBug[];
  /** Each bug's main report, then the latest others. */
  reports: ContextReport[];
  reproducers: Omit<Reproducer, "contentHash">[];
  lineage: Omit<Lineage, "tree">;
  fix: KnownFix | null;
  candidates: (CandidateEvidence & { feedback: Feedback })[];
  testRuns: LoadedTestRun[];
  guidance: SubsystemGuidance[];
  /** How many more candidates this token may submit; null for other roles, which have no limit. */
  submissionsLeft: number | null;
};

async function loadReports(db: Queryable, bugIds: number[]): Promise<ContextReport[]> {
  const main = await db.report.findMany({
    where: { primaryOf: { some: { id: { in: bugIds } } } },
    select: REPORT,
    orderBy: { bugId: "asc" },
    take: MAX_REPORTS,
  });
  const others = await db.report.findMany({
    where: { bugId: { in: bugIds }, id: { notIn: main.map(({ id }) => id) } },
    select: REPORT,
    orderBy: { seenAt: "desc" },
    take: MAX_REPORTS - main.length,
  });
  return [...main, ...others].map(({ crash, ...report }) => ({
    ...report,
    stacks: storedCrash({ crash })?.stacks ?? [],
  }));
}

/** What reviewers said of any version of a series. */
export async function loadFeedback(db: Queryable, seriesId: number): Promise<Feedback> {
  const where = { posting: { seriesId } };
  const [reviews, findings, replies] = await Promise.all([
    db.review.findMany({
      where,
      select: { postingId: true, outcome: true, note: true, createdAt: true },
      orderBy: { id: "asc" },
    }),
    db.finding.findMany({
      where,
      select: { postingId: true, text: true, severity: true, file: true, line: true, byAi: true, verdict: true },
      orderBy: { id: "asc" },
    }),
    db.message.findMany({
      where: { ...where, role: "reply", sender: "reviewer" },
      select: { postingId: true, fromName: true, sentAt: true, body: true },
      orderBy: { sentAt: "desc" },
      take: MAX_REPLIES,
    }),
  ]);
  return { reviews, findings, replies: replies.reverse() };
}

export async function loadGuidance(db: Queryable, subsystems: string[]): Promise<SubsystemGuidance[]> {
  return db.guidance.findMany({
    where: { subsystem: { in: subsystems } },
    select: { subsystem: true, version: true, markdown: true },
    orderBy: [{ subsystem: "asc" }, { version: "desc" }],
    distinct: ["subsystem"],
  });
}

/** Everything that an agent needs to work on a cluster, in one answer. */
export async function loadClusterContext(db: Database, actor: Actor, clusterId: number): Promise<ClusterContext> {
  const cluster = await requireCluster(db, clusterId);
  const { id, title, type, status, statusReason, subsystems, reportCount, bugIds } = cluster;
  const { candidates, testRuns, fix } = await listCandidates(db, cluster);
  const { tree, ...lineage } = await clusterLineage(db, cluster);
  const used = actor.role === "agent" && actor.tokenId ? await countUnreviewed(db, actor.tokenId, id) : null;
  return {
    cluster: { id, title, type, status, statusReason, subsystems, reportCount },
    bugs: await listClusterBugs(db, id),
    reports: await loadReports(db, bugIds),
    reproducers: await db.reproducer.findMany({
      where: { bugId: { in: bugIds } },
      omit: { contentHash: true },
      orderBy: [{ obsolete: "asc" }, { id: "desc" }],
      take: MAX_REPRODUCERS,
    }),
    lineage,
    fix,
    candidates: await Promise.all(
      candidates.map(async (one) => ({ ...one, feedback: await loadFeedback(db, one.seriesId) })),
    ),
    testRuns,
    guidance: await loadGuidance(db, subsystems),
    submissionsLeft: used === null ? null : Math.max(0, (await readSetting(db, AGENT_LIMIT)) - used),
  };
}
