import { z } from "zod";
import type { Database, Queryable, TestJobStatus } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { orNotFound, Refusal } from "@/lib/errors";
import { testsAreOff } from "@/lib/runner/settings";
import type { Actor } from "@/lib/services/actor";
import { requireOwnSubmission } from "@/lib/services/candidates/add-evidence";
import { outlineCandidates } from "@/lib/services/candidates/candidate-outlines";
import { type CandidateRef, requireCandidate } from "@/lib/services/candidates/find-candidate";
import { type ClusterRef, requireCluster } from "@/lib/services/identity/find-cluster";
import { readSetting, type Setting } from "@/lib/services/settings";
import { localTreePaths } from "@/lib/services/sightings/local-trees";
import { countOf } from "@/lib/text/count";

export const UNDER_WAY: TestJobStatus[] = ["queued", "running"];
const MOST_RIVALS = 50;

/** How many tests one agent token may have queued or running. None, until an admin allows it. */
export const AGENT_TEST_LIMIT = {
  key: "tests.agentLimit",
  schema: z.int().min(0).max(100),
  fallback: 0,
} satisfies Setting<number>;

/** A process without a tree leaves the tests to one that has. */
export async function takesTests(db: Queryable): Promise<boolean> {
  return !testsAreOff(process.env) && (await localTreePaths(db)).length > 0;
}

async function refuseUntestable(db: Queryable, { bugIds, isSample }: ClusterRef): Promise<void> {
  if (isSample) throw new Refusal("conflict", "This crash is invented, so no tree has its code.");
  const where = { bugId: { in: bugIds } };
  if (await db.reproducer.count({ where: { ...where, text: { not: null } } })) return;
  throw new Refusal(
    "conflict",
    (await db.reproducer.count({ where }))
      ? "Only links to this cluster's reproducers are kept. A maintainer can fetch them, under Reproducers."
      : "This cluster has no reproducer. A maintainer can add one, under Reproducers.",
  );
}

async function refuseAgentOverLimit(db: Queryable, { tokenId }: Actor): Promise<void> {
  const limit = await readSetting(db, AGENT_TEST_LIMIT);
  if (limit === 0)
    throw new Refusal("forbidden", "Agents may not ask for tests. An admin can allow it, on the AI patches page.");
  if ((await db.testJob.count({ where: { tokenId, status: { in: UNDER_WAY } } })) >= limit)
    throw new Refusal("rate_limited", `An agent may have ${countOf(limit, "test")} under way. Wait for one to end.`);
}

/** Asking again while it is under way gives the same test. Nothing about how it runs can be chosen from outside. */
export function requestTest(db: Database, actor: Actor, ref: CandidateRef): Promise<{ testId: number }> {
  return exclusively(db, "tests", async (tx) => {
    const { cluster, posting, bugId } = await requireCandidate(tx, ref);
    const { postingId } = ref;
    await requireOwnSubmission(tx, actor, postingId);
    const same = await tx.testJob.findFirst({
      where: { postingId, bugId: { in: cluster.bugIds }, status: { in: UNDER_WAY } },
      select: { id: true },
    });
    if (same) return { testId: same.id };
    if (actor.role === "agent") await refuseAgentOverLimit(tx, actor);
    await refuseUntestable(tx, cluster);
    if (!posting.complete) throw new Refusal("conflict", "Some of its patches are not here. Import the rest first.");
    const data = { bugId, postingId, actorName: actor.name, tokenId: actor.tokenId };
    return { testId: (await tx.testJob.create({ data })).id };
  });
}

/** The latest version of each candidate whose patches are all here. */
export async function requestRivalTests(db: Database, actor: Actor, id: number): Promise<{ testIds: number[] }> {
  const candidates = await outlineCandidates(db, (await requireCluster(db, id)).bugIds);
  const postings = await db.posting.findMany({
    where: { id: { in: candidates.map(({ postingId }) => postingId) }, complete: true },
    select: { id: true },
    orderBy: { id: "asc" },
  });
  if (postings.length === 0) throw new Refusal("conflict", "This cluster has no whole candidate to test.");
  if (postings.length > MOST_RIVALS)
    throw new Refusal("too_large", `At most ${MOST_RIVALS} candidates are tested at once. Test them one by one.`);
  const testIds = [];
  for (const { id: postingId } of postings) testIds.push((await requestTest(db, actor, { id, postingId })).testId);
  return { testIds };
}

/** Ends a job that is under way. Its worker notices within seconds; the runs that it has finished stay. */
export async function endTest(
  db: Queryable,
  id: number,
  status: TestJobStatus,
  message: string | null,
): Promise<boolean> {
  const data = { status, message, finishedAt: new Date() };
  return (await db.testJob.updateMany({ where: { id, status: { in: UNDER_WAY } }, data })).count > 0;
}

export async function stopTest(db: Queryable, actor: Actor, id: number): Promise<{ testId: number }> {
  orNotFound(await db.testJob.findUnique({ where: { id }, select: { id: true } }), `Test ${id}`);
  if (!(await endTest(db, id, "stopped", `Stopped by ${actor.name}.`)))
    throw new Refusal("conflict", "This test has already ended.");
  return { testId: id };
}
