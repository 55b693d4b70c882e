import type { Database, Prisma, Queryable } from "@/lib/db/client";
import { wholeDatabase } from "@/lib/db/visibility/scoped-database";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { writeSetting } from "@/lib/services/settings";
import { SAMPLE_DOMAIN } from "./sample-series";
import { SAMPLE_LOADED, SAMPLE_NAMES, SAMPLE_TRIMMED } from "./sample-set";

/** Invented series and clusters that people have recorded work on, which cannot exist without them. */
type WorkedOn = { postingIds: number[]; clusterIds: number[] };

const INVENTED_ID = { endsWith: `@${SAMPLE_DOMAIN}` };
const INVENTED_POSTING = { rootMessageId: INVENTED_ID, messages: { some: { isSample: true } } };

const { author, reviewer, runner, aiReviewer } = SAMPLE_NAMES;
const BY_SOMEONE = { OR: [{ userId: { not: null } }, { actorName: { notIn: [author, reviewer] } }] };
const OWN_RUN = { runner: { not: runner } };
const HOLDS_WORK: Prisma.PostingWhereInput[] = [
  { reviews: { some: BY_SOMEONE } },
  { costEntries: { some: BY_SOMEONE } },
  { verdicts: { some: { withdrawnAt: null } } },
  { gateOverrules: { some: { withdrawnAt: null } } },
  {
    findings: {
      some: { OR: [{ authorName: { not: aiReviewer } }, { verdicts: { some: { ...BY_SOMEONE, withdrawnAt: null } } }] },
    },
  },
  { testRuns: { some: OWN_RUN } },
];

async function sampleWorkedOn(db: Queryable): Promise<WorkedOn> {
  const postings = await db.posting.findMany({ where: { ...INVENTED_POSTING, OR: HOLDS_WORK }, select: { id: true } });
  const bugs = await db.bug.findMany({
    where: { isSample: true, testRuns: { some: OWN_RUN } },
    select: { clusterId: true },
  });
  return { postingIds: postings.map(({ id }) => id), clusterIds: [...new Set(bugs.map(({ clusterId }) => clusterId))] };
}

async function removeBugs(tx: Queryable, keptClusterIds: number[]): Promise<void> {
  const bug = { isSample: true, clusterId: { notIn: keptClusterIds } };
  const reports = await tx.report.findMany({ where: { bug }, select: { logId: true } });
  await tx.decision.deleteMany({ where: { bugs: { some: { bug } } } });
  await tx.bug.deleteMany({ where: bug });
  await tx.log.deleteMany({ where: { id: { in: reports.map(({ logId }) => logId) }, reports: { none: {} } } });
}

/** A patch that someone attached to an invented crash was marked as invented too. It stays, as a series of its own. */
async function removeMail(tx: Queryable, keptPostingIds: number[]): Promise<void> {
  const marked = await tx.posting.findMany({ where: { messages: { some: { isSample: true } } }, select: { id: true } });
  const posting = { ...INVENTED_POSTING, id: { notIn: keptPostingIds } };
  const isOwn = { NOT: { messageId: INVENTED_ID } };
  await tx.message.updateMany({ where: { ...isOwn, isSample: true }, data: { isSample: false } });
  await tx.message.updateMany({ where: { ...isOwn, posting }, data: { postingId: null, pending: true } });
  await tx.posting.deleteMany({ where: posting });
  await tx.message.deleteMany({ where: { isSample: true, postingId: null } });
  const left = await tx.posting.findMany({ where: { id: { in: marked.map(({ id }) => id) } }, select: { id: true } });
  await refreshSeriesOf(
    tx,
    left.map(({ id }) => id),
  );
  await tx.series.deleteMany({ where: { isSample: true, postings: { none: {} } } });
}

/** Removes what was invented. What people have worked on stays too, unless `withWork` asks for it to go. */
export function removeSample(
  db: Database,
  { withWork = false } = {},
): Promise<{ keptSeries: number; keptClusters: number }> {
  return changingIdentity(wholeDatabase(db), async (tx) => {
    const { postingIds, clusterIds } = withWork ? { postingIds: [], clusterIds: [] } : await sampleWorkedOn(tx);
    await removeBugs(tx, clusterIds);
    await removeMail(tx, postingIds);
    await writeSetting(tx, SAMPLE_LOADED, postingIds.length + clusterIds.length > 0);
    await writeSetting(tx, SAMPLE_TRIMMED, true);
    return { keptSeries: postingIds.length, keptClusters: clusterIds.length };
  });
}
