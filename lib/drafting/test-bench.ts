import { join } from "node:path";
import type { RunCount } from "@/lib/candidate/test-run";
import { Refusal } from "@/lib/errors";
import { withoutKey } from "./model-client";
import type { ScratchWorktree } from "./scratch-worktree";
import type { DraftSettings } from "./settings";
import { type CommandRun, runShellCommand } from "./shell-command";
import { isSameCrash, readTarget, type Target } from "./target";

export type TestFiles = {
  reproducer?: { language: "c" | "syz"; content: string | Uint8Array };
  config?: string | Uint8Array;
};

export type Trial = {
  builds: boolean | null;
  count: RunCount | null;
  otherCrash: string | null;
  timedOut: boolean;
  /** The crash or the error that it ended with. */
  log: string;
};

/** As for `git bisect run`: the source cannot be tested. */
const CANNOT_BUILD = 125;
const CANNOT_START = [126, 127];
const COMPILER_ERROR = /^\S+:\d+(?::\d+)?: (?:fatal )?error: |^error\[E\d+\]|undefined reference to /m;
const MAX_LOG_CHARACTERS = 4000;

function errorPart(output: string): string {
  const start = output.search(COMPILER_ERROR);
  return (start < 0 ? output.slice(-MAX_LOG_CHARACTERS) : output.slice(start, start + MAX_LOG_CHARACTERS)).trim();
}

/** Runs the operator's build and test commands on whatever the worktree holds. */
export class TestBench {
  constructor(
    private readonly worktree: ScratchWorktree,
    private readonly settings: DraftSettings,
    private readonly target: Target,
    private readonly files: TestFiles,
    private readonly stop?: AbortSignal,
  ) {}

  private async run(command: string, diff: string | null, number: number): Promise<CommandRun> {
    const { worktree, files } = this;
    const { reproducer, config } = files;
    const variables = {
      OOPSDESK_WORKTREE: worktree.folder,
      OOPSDESK_COMMIT: worktree.commit,
      OOPSDESK_REPRODUCER: reproducer
        ? await worktree.save(reproducer.language === "c" ? "repro.c" : "repro.syz", reproducer.content)
        : "",
      OOPSDESK_CONFIG: config ? await worktree.save("kernel.config", config) : "",
      OOPSDESK_PATCH: diff ? await worktree.save("candidate.diff", diff) : "",
      OOPSDESK_PHASE: diff ? "patched" : "control",
      OOPSDESK_RUN: String(number),
      TMPDIR: join(worktree.scratch, "tmp"),
    };
    const timeoutSeconds = this.settings.limits.testTimeout;
    const run = await runShellCommand(command, { folder: worktree.folder, variables, timeoutSeconds, stop: this.stop });
    return { ...run, output: withoutKey(run.output, this.settings.model.key) };
  }

  /** `diff` is the patch that the worktree holds, or null for the control. A patch's first crash ends its trial. */
  async trial(diff: string | null, runs: number): Promise<Trial> {
    const { build, test } = this.settings;
    const trial: Trial = { builds: null, count: null, otherCrash: null, timedOut: false, log: "" };
    if (build) {
      const { status, timedOut, output } = await this.run(build, diff, 0);
      if (status !== 0) return { ...trial, builds: timedOut ? null : false, timedOut, log: errorPart(output) };
      trial.builds = true;
    }
    for (let number = 1; test && number <= runs && !(diff && trial.count?.crashes); number++) {
      const { status, timedOut, output } = await this.run(test, diff, number);
      // An emulator exits 0 after its guest has crashed, or hangs, so a report in the output comes before the status.
      const crash = readTarget(output);
      if (!crash && timedOut) return { ...trial, count: null, timedOut, log: errorPart(output) };
      if (!crash && CANNOT_START.includes(status) && !diff) {
        throw new Refusal(
          "invalid_input",
          `The test command could not be started (exit ${status}): ${errorPart(output)}`,
        );
      }
      if (!crash && (status === CANNOT_BUILD || (status !== 0 && COMPILER_ERROR.test(output)))) {
        return { ...trial, builds: false, count: null, log: errorPart(output) };
      }
      const crashed = crash !== null || status !== 0;
      trial.builds = true;
      trial.count = { crashes: (trial.count?.crashes ?? 0) + Number(crashed), runs: number };
      if (!crashed) continue;
      trial.log = crash?.text.slice(0, MAX_LOG_CHARACTERS) ?? `${errorPart(output)}\n(exit ${status})`.trim();
      trial.otherCrash = crash && !isSameCrash(crash, this.target) ? crash.title : null;
    }
    return trial;
  }
}
