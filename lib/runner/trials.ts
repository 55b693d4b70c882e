import { cleanRunsNeeded, describeCount, type RunCount, readTestRun, type TestRun } from "@/lib/candidate/test-run";
import type { Bench, BenchRequest } from "./bench";
import { errorPart } from "./build-output";
import { CommandBench } from "./command-bench";
import { KernelBench } from "./kernel-bench";
import { RUNNER_LIMITS } from "./settings";
import { type CrashNames, isSameCrash } from "./target";

/** One build and its runs. */
type Trial = {
  builds: boolean | null;
  /** Its crashes are those of the bug alone. */
  count: RunCount | null;
  otherCrash: string | null;
  problem: string | null;
  /** The crash or the error that it ended with. */
  excerpt: string;
  /** All that the most telling run printed. */
  output: string;
};

type Told = Pick<Trial, "excerpt" | "output"> & { summary: string };

export type Control = Told &
  Pick<Trial, "count" | "problem"> & {
    /** What the unpatched kernel crashed with, whether or not that is the bug. */
    title: string | null;
    isBuilt: boolean;
  };

export type Patched = Told & { testRun: TestRun; failed: boolean };

const MAX_EXCERPT_CHARACTERS = 4000;

/** Runs one reproducer on one commit: first the control, then any number of patches against it. */
export class Trials {
  private control: Control | null = null;

  private constructor(
    private readonly bench: Bench,
    private readonly request: BenchRequest,
    private expected: CrashNames | null,
  ) {}

  /** With no crash to expect, the control's first is taken for the bug. */
  static async open(request: BenchRequest, expected: CrashNames | null): Promise<Trials> {
    const { build, test } = request.settings;
    return new Trials(await (build || test ? CommandBench : KernelBench).open(request), request, expected);
  }

  /** A patch's first crash ends its trial. */
  private async trial(diff: string | null, runs: number): Promise<Trial & { title: string | null }> {
    const kernel = diff ? "the patched kernel" : "the unpatched control";
    const blank = { builds: null, count: null, otherCrash: null, problem: null, title: null, excerpt: "", output: "" };
    const failed = ({ output }: { output: string }): typeof trial => ({ ...blank, output, excerpt: errorPart(output) });
    const trial: Trial & { title: string | null } = { ...blank };

    await this.request.onActivity?.(`Building ${kernel}`);
    const build = await this.bench.build(diff);
    if (build.outcome === "trouble") return { ...failed(build), problem: build.problem };
    if (build.outcome === "does_not_build") return { ...failed(build), builds: false };
    trial.builds = build.outcome === "built" || null;

    let crashes = 0;
    for (let number = 1; this.bench.run && number <= runs; number++) {
      await this.request.onActivity?.(`Running ${kernel}, ${number} of ${runs}`);
      const run = await this.bench.run(number);
      if (run.outcome === "trouble") return { ...failed(run), builds: trial.builds, problem: run.problem };
      if (run.outcome === "does_not_build") return { ...failed(run), builds: false };
      const crash = run.outcome === "crashed" ? run.crash : null;
      if (!diff) this.expected ??= crash;
      const isOther = crash !== null && !(this.expected && isSameCrash(crash, this.expected));
      const isBug = run.outcome === "crashed" && !isOther;
      if (crashes === 0 && (run.outcome === "crashed" || !trial.otherCrash)) {
        trial.output = run.output;
        trial.title = crash?.title ?? null;
        trial.otherCrash = isOther ? crash.title : null;
        if (run.outcome === "crashed")
          trial.excerpt = crash?.text.slice(0, MAX_EXCERPT_CHARACTERS) ?? errorPart(run.output);
      }
      crashes += Number(isBug);
      trial.builds = true;
      trial.count = { crashes, runs: number };
      if (diff && run.outcome === "crashed") break;
    }
    return trial;
  }

  async runControl(): Promise<Control> {
    const { builds, count, title, otherCrash, ...trial } = await this.trial(null, this.request.settings.runs);
    let { problem } = trial;
    if (builds === false) problem = "The tree does not build even without a patch.";
    else if (problem) problem = `In the control: ${problem}`;
    else if (otherCrash) problem = `The control gave another crash, which does not reproduce this bug: ${otherCrash}`;
    const seen = count
      ? `The control crashed in ${describeCount(count)}${title ? `: ${title}` : "."}`
      : "The unpatched tree builds.";
    this.control = { ...trial, count, title, problem, isBuilt: builds === true, summary: problem ?? seen };
    return this.control;
  }

  /** `diff` must apply. Beside a control that could not be tested, the patch is only built. */
  async runPatch(diff: string): Promise<Patched> {
    const control = this.control ?? (await this.runControl());
    const needed = control.count?.crashes ? cleanRunsNeeded(control.count) : 0;
    const runs = Math.min(RUNNER_LIMITS.runs.max, Math.max(this.request.settings.runs, needed));
    const trial = control.problem && !control.isBuilt ? null : await this.trial(diff, control.problem ? 0 : runs);
    const { builds = null, count = null, otherCrash = null, excerpt = "", output = "" } = trial ?? {};
    const testRun = {
      applies: true,
      builds,
      patched: count && { ...count, crashes: count.crashes + Number(otherCrash !== null) },
      control: control.count,
      otherCrash,
      problem: control.problem ?? trial?.problem ?? null,
    };
    const failed = Boolean(builds === false || testRun.problem || testRun.patched?.crashes);
    return { testRun, failed, excerpt, output, summary: readTestRun(testRun).reason };
  }

  close(): Promise<void> {
    return this.bench.close();
  }
}
