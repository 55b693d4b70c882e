import { join } from "node:path";
import { type Bench, type BenchRequest, type Build, type Run, trouble } from "./bench";
import { COMPILER_ERROR, readBuild } from "./build-output";
import type { ProgramRun } from "./run-program";
import { Sandbox } from "./sandbox";
import { ScratchWorktree } from "./scratch-worktree";
import { readTarget } from "./target";

const CRASHED = 1;
/** As for `git bisect run`: the source cannot be tested. */
const CANNOT_BUILD = 125;
const CANNOT_START = [126, 127];
const BOOT_FAILURE = /Unable to mount root fs|No working init found|Requested init \S+ failed/;
const EMULATOR_ERROR = /^qemu[\w-]*: (?!warning|terminating).*/m;

/** An emulator exits 0 after its guest has crashed, or hangs, so a report in the output comes before the status. */
function readCommandRun({ status, cutOff, output }: ProgramRun): Run {
  const bootFailure = BOOT_FAILURE.exec(output)?.[0];
  if (bootFailure) return trouble(`The kernel did not boot: ${bootFailure}.`, output);
  const crash = readTarget(output);
  if (crash) return { outcome: "crashed", crash, output };
  if (cutOff) return trouble(`The test command ${cutOff}.`, output);
  if (status === 0) return { outcome: "clean", output };
  if (status === CANNOT_BUILD || COMPILER_ERROR.test(output)) return { outcome: "does_not_build", output };
  if (CANNOT_START.includes(status)) {
    const advice = "The sandbox shows files outside the tree only if OOPSDESK_SANDBOX_READ names them.";
    return trouble(`The test command could not be started (exit ${status}). ${advice}`, output);
  }
  const emulatorError = EMULATOR_ERROR.exec(output)?.[0];
  if (emulatorError) return trouble(`The emulator failed: ${emulatorError}`, output);
  if (status === CRASHED) return { outcome: "crashed", crash: null, output };
  return trouble(`The test command exited with status ${status} and printed no crash.`, output);
}

/** Runs the operator's build and test commands in a checkout of their own. */
export class CommandBench implements Bench {
  readonly run?: (number: number) => Promise<Run>;
  private diff: string | null = null;

  private constructor(
    private readonly request: BenchRequest,
    private readonly sandbox: Sandbox,
    private readonly worktree: ScratchWorktree,
  ) {
    const { test } = request.settings;
    if (test) this.run = async (number) => readCommandRun(await this.execute(test, number));
  }

  static async open(request: BenchRequest): Promise<CommandBench> {
    const sandbox = await Sandbox.open(request.settings.sandbox, request.stop);
    return new CommandBench(request, sandbox, await ScratchWorktree.create(request.tree, request.commit));
  }

  private async execute(command: string, number: number): Promise<ProgramRun> {
    const { worktree, diff } = this;
    const { reproducer, config, settings } = this.request;
    const variables = {
      OOPSDESK_WORKTREE: worktree.folder,
      OOPSDESK_COMMIT: worktree.commit,
      OOPSDESK_REPRODUCER: reproducer ? await worktree.save(`repro.${reproducer.language}`, reproducer.content) : "",
      OOPSDESK_CONFIG: config ? await worktree.save("kernel.config", config) : "",
      OOPSDESK_PATCH: diff ? await worktree.save("candidate.diff", diff) : "",
      OOPSDESK_PHASE: diff ? "patched" : "control",
      OOPSDESK_RUN: String(number),
      TMPDIR: join(worktree.scratch, "tmp"),
    };
    const mounts = [
      { path: worktree.folder, writable: true },
      // Git runs here later, outside the sandbox, and would obey a changed configuration.
      { path: join(worktree.folder, ".git") },
      { path: variables.TMPDIR, writable: true },
      { path: join(worktree.scratch, "given") },
    ];
    const timeoutSeconds = settings.testTimeout;
    return this.sandbox.run(["/bin/sh", "-c", command], { mounts, variables, virtualises: true, timeoutSeconds });
  }

  async build(diff: string | null): Promise<Build> {
    this.diff = diff;
    await this.worktree.hold(diff);
    const { build } = this.request.settings;
    return build ? readBuild(await this.execute(build, 0)) : { outcome: "nothing_to_build", output: "" };
  }

  close(): Promise<void> {
    return this.worktree.remove();
  }
}
