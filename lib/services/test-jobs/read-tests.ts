import { readAcrossBugs, readTestRun, type TestReading, type TestRun } from "@/lib/candidate/test-run";
import type { Prisma, Queryable, TestJobStatus } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";
import type { TestStep } from "@/lib/runner/try-patch";
import { figuresOf } from "@/lib/services/test-runs/load-test-runs";
import { UNDER_WAY } from "./queue-tests";

export type TimedStep = TestStep & { milliseconds: number };

export type TestView = {
  id: number;
  postingId: number;
  status: TestJobStatus;
  /** What it is doing, or why it ended early. */
  message: string | null;
  /** Of all bugs together. Null until it is done. */
  result: TestReading["result"] | null;
  reason: string | null;
  steps: TimedStep[];
  runs: (TestRun & TestReading & { id: number; bugId: number; kernelCommit: string | null })[];
  actorName: string;
  createdAt: Date;
  finishedAt: Date | null;
};

const LISTED = { underWay: 50, ended: 6 };
const WITH_RUNS = { runs: { omit: { log: true }, orderBy: { id: "asc" } } } satisfies Prisma.TestJobInclude;

function viewOf(job: Prisma.TestJobGetPayload<{ include: typeof WITH_RUNS }>): TestView {
  const { id, postingId, status, message, actorName, createdAt, finishedAt } = job;
  const runs = job.runs.map((row) => {
    const figures = figuresOf(row);
    return { id: row.id, bugId: row.bugId, kernelCommit: row.kernelCommit, ...figures, ...readTestRun(figures) };
  });
  const reading = status === "done" ? readAcrossBugs(runs) : { result: null, reason: null };
  const steps = job.steps as TimedStep[];
  return { id, postingId, status, message, ...reading, steps, runs, actorName, createdAt, finishedAt };
}

export async function readTest(db: Queryable, id: number): Promise<TestView> {
  return viewOf(orNotFound(await db.testJob.findUnique({ where: { id }, include: WITH_RUNS }), `Test ${id}`));
}

/** Those under way in the order of their turns, then the latest that ended. */
export async function listTests(db: Queryable, bugIds: number[]): Promise<TestView[]> {
  const jobs = await db.testJob.findMany({
    where: { bugId: { in: bugIds } },
    include: WITH_RUNS,
    orderBy: [{ finishedAt: { sort: "desc", nulls: "first" } }, { id: "asc" }],
    take: LISTED.underWay + LISTED.ended,
  });
  const underWay = jobs.filter(({ status }) => UNDER_WAY.includes(status)).length;
  return jobs.slice(0, underWay + LISTED.ended).map(viewOf);
}
