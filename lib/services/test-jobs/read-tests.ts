import { readAcrossBugs, readTestRun, type TestReading, type TestRun } from "@/lib/candidate/test-run";
import { Prisma, type Queryable, type TestJob } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
import { orNotFound } from "@/lib/errors";
import type { TestStep } from "@/lib/runner/try-patch";
import { figuresOf, type StoredTestRun, storedTestRuns } from "@/lib/services/test-runs/load-test-runs";
import { UNDER_WAY } from "./queue-tests";

export type TimedStep = TestStep & { milliseconds: number };

export type TestView = Pick<TestJob, "id" | "postingId" | "status" | "actorName" | "createdAt" | "finishedAt"> & {
  /** What it is doing, or why it ended early. */
  message: string | null;
  /** Of all bugs together. Null until it is done. */
  result: TestReading["result"] | null;
  reason: string | null;
  steps: TimedStep[];
  runs: (TestRun & TestReading & { id: number; bugId: number; kernelCommit: string | null })[];
};

const LISTED = { underWay: 50, ended: 6 };

function viewOf(job: TestJob, allRuns: StoredTestRun[]): TestView {
  const { id, postingId, status, message, actorName, createdAt, finishedAt } = job;
  const runs = allRuns
    .filter(({ testJobId }) => testJobId === id)
    .map((row) => {
      const figures = figuresOf(row);
      return { id: row.id, bugId: row.bugId, kernelCommit: row.kernelCommit, ...figures, ...readTestRun(figures) };
    });
  const reading = status === "done" ? readAcrossBugs(runs) : { result: null, reason: null };
  const steps = job.steps as TimedStep[];
  return { id, postingId, status, message, ...reading, steps, runs, actorName, createdAt, finishedAt };
}

async function loadTests(db: Queryable, chosen: Prisma.Sql): Promise<TestView[]> {
  const [jobs, runs] = await Promise.all([
    read<TestJob>(db)`SELECT * FROM "TestJob" WHERE ${chosen}`,
    storedTestRuns(db, Prisma.sql`"testJobId" = ANY(ARRAY(SELECT id FROM "TestJob" WHERE ${chosen})) ORDER BY id`),
  ]);
  return jobs.map((job) => viewOf(job, runs));
}

export async function readTest(db: Queryable, id: number): Promise<TestView> {
  return orNotFound((await loadTests(db, Prisma.sql`id = ${id}`))[0], `Test ${id}`);
}

/** Those under way in the order of their turns, then the latest that ended. */
export async function listTests(db: Queryable, bugIds: number[]): Promise<TestView[]> {
  const tests = await loadTests(
    db,
    Prisma.sql`"bugId" = ${anyId(bugIds)} ORDER BY "finishedAt" DESC NULLS FIRST, id LIMIT ${LISTED.underWay + LISTED.ended}`,
  );
  return tests.slice(0, tests.filter(({ status }) => UNDER_WAY.includes(status)).length + LISTED.ended);
}
