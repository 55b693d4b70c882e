import type { TestRun } from "@/lib/candidate/test-run";
import type { Database, TestJob } from "@/lib/db/client";
import { isRefusal, Refusal } from "@/lib/errors";
import { whyNotApplicable } from "@/lib/runner/borrowed-repository";
import { readKernelFiles } from "@/lib/runner/kernel-bench";
import { type RunnerSettings, readRunnerSettings } from "@/lib/runner/settings";
import { type TestStep, tryPatch } from "@/lib/runner/try-patch";
import { requireCluster } from "@/lib/services/identity/find-cluster";
import { abandoned, keepAlive } from "@/lib/services/keep-alive";
import { type TreeCommit, treeCommits } from "@/lib/services/sightings/local-trees";
import { testRunColumns } from "@/lib/services/test-runs/record-test-run";
import { storable } from "@/lib/text/decode";
import { endTest, takesTests } from "./queue-tests";
import type { TimedStep } from "./read-tests";
import { type BugInputs, loadBugInputs } from "./test-inputs";

const MOST_BUGS = 50;

/** The jobs that wait, and those whose process has died. */
export async function dueTests(db: Database): Promise<number[]> {
  const jobs = await db.testJob.findMany({
    where: { OR: [{ status: "queued" }, abandoned()] },
    select: { id: true },
    orderBy: { id: "asc" },
  });
  return jobs.length > 0 && (await takesTests(db)) ? jobs.map(({ id }) => id) : [];
}

class TestJobRun {
  private readonly steps: TimedStep[] = [];
  private lastStepEnded = performance.now();

  constructor(
    private readonly db: Database,
    private readonly job: TestJob,
    private readonly settings: RunnerSettings,
    private readonly stop: AbortSignal,
  ) {}

  private async update(data: { message?: string; steps?: TimedStep[] }): Promise<void> {
    await this.db.testJob.updateMany({ where: { id: this.job.id, status: "running" }, data });
  }

  private record({ summary, failed, detail }: TestStep): Promise<void> {
    const milliseconds = Math.round(performance.now() - this.lastStepEnded);
    this.steps.push({ summary: storable(summary), failed, detail: storable(detail), milliseconds });
    this.lastStepEnded = performance.now();
    return this.update({ steps: this.steps });
  }

  async run(): Promise<void> {
    const { db, job } = this;
    const { bugIds } = await requireCluster(db, job.bugId);
    const bugs = await db.bug.findMany({
      where: {
        id: { in: bugIds },
        absorbedById: null,
        OR: [{ reproducers: { some: {} } }, { absorbed: { some: { reproducers: { some: {} } } } }],
      },
      select: { id: true, title: true, absorbed: { select: { id: true } } },
      orderBy: { id: "asc" },
    });
    if (bugs.length === 0) throw new Refusal("conflict", "This cluster no longer has a reproducer.");
    if (bugs.length > MOST_BUGS)
      throw new Refusal("too_large", `A test runs the reproducers of at most ${MOST_BUGS} bugs.`);
    const patches = await db.patch.findMany({
      where: { postingId: job.postingId },
      select: { diff: true },
      orderBy: { number: "asc" },
    });
    const diff = patches.map((patch) => (patch.diff.endsWith("\n") ? patch.diff : `${patch.diff}\n`)).join("");
    for (const { id, title, absorbed } of bugs) {
      const inputs = await loadBugInputs(db, id, [id, ...absorbed.map((one) => one.id)]);
      await this.testBug({ id, title }, inputs, diff);
    }
  }

  /** Where the bug was seen, where the patch was written, or a tree's head: the first to which it applies. */
  private async choosePlace(seenAt: string[], diff: string): Promise<TreeCommit> {
    const submission = await this.db.submission.findUnique({ where: { postingId: this.job.postingId } });
    const places = await treeCommits(this.db, [
      ...seenAt,
      ...(submission?.baseCommit ? [submission.baseCommit] : []),
      "HEAD",
    ]);
    for (const place of places) if (!(await whyNotApplicable(place.tree, place.commit, diff))) return place;
    if (!places[0]) throw new Refusal("unavailable", "No kernel tree of this worker has a commit.");
    return places[0];
  }

  private whyUntestable(inputs: BugInputs): string | null {
    const hasCommands = this.settings.build || this.settings.test;
    const files = hasCommands && inputs.reproducer ? {} : readKernelFiles(inputs);
    if (!("problem" in files)) return null;
    return `${files.problem}${inputs.hasUnfetched ? " Fetch the linked files, under Reproducers." : ""}`;
  }

  private async testBug(bug: { id: number; title: string }, inputs: BugInputs, diff: string): Promise<void> {
    const problem = this.whyUntestable(inputs);
    if (problem) {
      await this.record({ summary: `${bug.title}: ${problem}`, failed: true, detail: "" });
      return this.save(bug.id, { applies: null, builds: null, patched: null, control: null, problem }, null, problem);
    }
    const { tree, commit } = await this.choosePlace(inputs.commits, diff);
    const isWhereSeen = inputs.commits.some((hash) => commit.startsWith(hash));
    const summary = `${bug.title}: testing at ${commit.slice(0, 12)}${isWhereSeen ? ", where it crashed" : ""}.`;
    await this.record({ summary, failed: false, detail: "" });
    const { testRun, log } = await tryPatch({
      ...{ ...inputs, tree, commit, diff, settings: this.settings, stop: this.stop },
      onActivity: (message) => this.update({ message }),
      onStep: (step) => this.record(step),
    });
    await this.save(bug.id, testRun, commit, log);
  }

  private async save(bugId: number, testRun: TestRun, kernelCommit: string | null, log: string): Promise<void> {
    const { id: testJobId, postingId } = this.job;
    const problem = testRun.problem && storable(testRun.problem);
    await this.db.testRun.create({
      data: {
        ...testRunColumns(testRun),
        bugId,
        postingId,
        testJobId,
        kernelCommit,
        problem,
        runner: "Oopsdesk",
        log: storable(log),
      },
    });
  }
}

/** A job that a restart cuts off is not started again, since it may be what brought the machine down. */
export async function runQueuedTest(
  db: Database,
  id: number,
  stop: AbortSignal,
  dataFolder: string | null,
): Promise<void> {
  const [job] = await db.testJob.updateManyAndReturn({
    where: { id, status: "queued" },
    data: { status: "running", aliveAt: new Date() },
  });
  const alive = keepAlive(() =>
    db.testJob.updateMany({ where: { id, status: "running" }, data: { aliveAt: new Date() } }),
  );
  const signal = AbortSignal.any([stop, alive.signal]);
  try {
    if (!job) throw new Refusal("unavailable", "The process that ran it has stopped.");
    const settings = readRunnerSettings(process.env);
    if (dataFolder) settings.sandbox.hidden.push(dataFolder);
    await new TestJobRun(db, job, settings, signal).run();
    await endTest(db, id, "done", null);
  } catch (error) {
    const known = signal.aborted ? "Its worker was stopped." : isRefusal(error) && error.message;
    await endTest(db, id, "failed", known || "An unexpected error ended it; the log has the details.");
    if (!known) throw error;
  } finally {
    alive.end();
  }
}
