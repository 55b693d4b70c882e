import { type HidingWarning, hidingWarnings } from "@/lib/candidate/hiding";
import { diffIdentity } from "@/lib/candidate/likeness";
import { asCommitMessage } from "@/lib/candidate/patch-file";
import { describeCount, readTestRun, type TestRun } from "@/lib/candidate/test-run";
import { isRefusal, Refusal } from "@/lib/errors";
import type { BenchRequest, TestFiles } from "@/lib/runner/bench";
import { readKernelFiles } from "@/lib/runner/kernel-bench";
import { ScratchWorktree } from "@/lib/runner/scratch-worktree";
import type { Target } from "@/lib/runner/target";
import { Trials } from "@/lib/runner/trials";
import { logOf } from "@/lib/runner/try-patch";
import { parseDiff } from "@/lib/series/diff";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { countOf } from "@/lib/text/count";
import { EditableSource } from "./editable-source";
import { BudgetSpent, type DraftStep, INTERRUPTED, Journal } from "./journal";
import { ModelClient, withoutKey } from "./model-client";
import { askForChoice, askForHypotheses, askForPatches, type Briefing, FORMATS } from "./prompts";
import { type ProposedPatch, readChoice, readHypotheses, readPatches } from "./replies";
import type { DraftSettings } from "./settings";
import { readStackSource } from "./stack-source";

export type DraftRequest = TestFiles & {
  target: Target;
  settings: DraftSettings;
  /** HEAD unless given. */
  revision?: string;
  guidance?: string | null;
  /** What tests and reviewers said of earlier candidates. */
  earlierFailures?: string[];
  onStep?: (step: DraftStep) => void | Promise<void>;
  onActivity?: BenchRequest["onActivity"];
  stop?: AbortSignal;
};

export type DraftedPatch = {
  title: string;
  commitMessage: string;
  hypothesis: string;
  diff: string;
  warnings: HidingWarning[];
  testRun: TestRun;
  /** The consoles of its test. */
  log: string | null;
};

export type DraftResult = {
  /** "drafted" has a patch, "exhausted" reached the budget without one, and "failed" could not go on. */
  outcome: "drafted" | "exhausted" | "failed";
  message: string;
  commit: string | null;
  patch: DraftedPatch | null;
  steps: DraftStep[];
};

type Attempt = { proposal: ProposedPatch; name: string; diff: string; warnings: HidingWarning[] };

function orNull<Item>(items: Item[]): Item[] | null {
  return items.length > 0 ? items : null;
}

class DraftLoop {
  private readonly briefing: Briefing;
  private readonly triedDiffs = new Set<string>();
  private controlOutput = "";

  constructor(
    private readonly request: DraftRequest,
    private readonly source: EditableSource,
    private readonly commit: string,
    private readonly trials: Trials | null,
    private readonly journal: Journal,
  ) {
    const { target, guidance = null, earlierFailures = [] } = request;
    this.briefing = { report: target.text, excerpts: [], guidance, failures: [...earlierFailures] };
  }

  async run(): Promise<DraftedPatch> {
    const { rounds } = this.request.settings.limits;
    await this.readSource();
    await this.runControl();
    for (let round = 1; round <= rounds; round++) {
      this.journal.round = round;
      const hypothesis = await this.chooseHypothesis();
      for (const attempt of await this.proposePatches(hypothesis)) {
        const passed = await this.test(attempt, hypothesis);
        if (!passed) continue;
        const { subject, explanation } = attempt.proposal;
        const title = subject ?? `Fix ${this.request.target.title}`;
        const commitMessage = asCommitMessage(explanation) || asCommitMessage(hypothesis);
        return { title, commitMessage, hypothesis, diff: attempt.diff, warnings: attempt.warnings, ...passed };
      }
    }
    throw new BudgetSpent(`No patch worked within the budget of ${countOf(rounds, "round")}.`);
  }

  private async readSource(): Promise<void> {
    const { target, settings } = this.request;
    const excerpts = await readStackSource(target.stacks, this.source, settings.limits.sourceTokens);
    if (excerpts.length === 0) {
      const names = target.stacks.flatMap(({ frames }) =>
        frames.flatMap((frame) => (frame.noise ? [] : [frame.function])),
      );
      if (names.length === 0) throw new Refusal("invalid_input", "The crash has no stack trace to start from.");
      const some = [...new Set(names)].slice(0, 3).join(", ");
      throw new Refusal(
        "invalid_input",
        `The tree defines none of the functions in the stacks (${some}). Is it the right tree?`,
      );
    }
    this.briefing.excerpts = excerpts;
    const detail = excerpts.map((one) => `${one.path}:${one.first}-${one.last} ${one.function}`).join("\n");
    const read = countOf(excerpts.length, "excerpt");
    await this.journal.record("source", `Read ${read} at commit ${this.commit.slice(0, 12)}.`, { detail });
  }

  /** Comes before the first request: if the bug does not show here, no token is worth spending. */
  private async runControl(): Promise<void> {
    if (!this.trials) return;
    const control = await this.trials.runControl();
    const { count } = control;
    const problem =
      control.problem ??
      (count?.crashes === 0 ? `The control crashed in ${describeCount(count)}, so a pass would prove nothing.` : null);
    const log = this.redacted(control.excerpt);
    await this.journal.record("control", problem ?? control.summary, { failed: problem !== null, detail: log });
    if (problem)
      throw new Refusal(
        "invalid_input",
        `${problem}\nCheck the reproducer, the config and the commit.${log && `\n${log}`}`,
      );
    this.controlOutput = control.output;
  }

  private redacted(output: string): string {
    return withoutKey(output, this.request.settings.model.key);
  }

  private async chooseHypothesis(): Promise<string> {
    const most = this.request.settings.limits.hypotheses;
    const hypotheses = await this.journal.ask({
      kind: "hypotheses",
      messages: askForHypotheses(this.briefing, most),
      format: FORMATS.hypotheses,
      wanted: "hypothesis",
      read: (reply) => orNull(readHypotheses(reply, most)),
      describe: ({ length }) => `Got ${countOf(length, "hypothesis", "hypotheses")}.`,
    });
    if (hypotheses.length === 1) return hypotheses[0] ?? "";
    const choice = await this.journal.ask({
      kind: "reflection",
      messages: askForChoice(this.briefing, hypotheses),
      format: FORMATS.choice,
      wanted: "choice of a hypothesis",
      read: (reply) => readChoice(reply, hypotheses.length),
      describe: (index) => `Chose hypothesis ${index + 1}.`,
    });
    return hypotheses[choice] ?? "";
  }

  /** The patches that apply and are new. Those that may only hide the crash come last, as they pass a test easily. */
  private async proposePatches(hypothesis: string): Promise<Attempt[]> {
    const most = this.request.settings.limits.patches;
    const proposals = await this.journal.ask({
      kind: "patches",
      messages: askForPatches(this.briefing, hypothesis, most),
      format: FORMATS.patches,
      wanted: "search-and-replace edit",
      read: (reply) => orNull(readPatches(reply, most)),
      describe: ({ length }) => `Got ${countOf(length, "patch", "patches")}.`,
    });
    const attempts: Attempt[] = [];
    for (const [index, proposal] of proposals.entries()) {
      const name = `Patch ${index + 1}`;
      const applied = await this.source.apply(proposal.edits);
      const files = "diff" in applied ? parseDiff(applied.diff) : [];
      const identity = diffIdentity(files);
      if ("problem" in applied || this.triedDiffs.has(identity)) {
        const why = "problem" in applied ? applied.problem : "it repeats an earlier patch";
        this.briefing.failures.push(`The patch "${proposal.subject ?? name}" was dropped: ${why}.`);
        await this.journal.record("apply", `${name} is dropped: ${why}.`, { failed: true });
        continue;
      }
      this.triedDiffs.add(identity);
      attempts.push({ proposal, name, diff: applied.diff, warnings: hidingWarnings(files, [this.request.target]) });
      await this.journal.record("apply", `${name} applies.`, { detail: applied.diff });
    }
    return attempts.sort((a, b) => a.warnings.length - b.warnings.length);
  }

  /** The test run of a patch that passed, or null after noting its failure for the next round. */
  private async test(
    { name, diff }: Attempt,
    hypothesis: string,
  ): Promise<Pick<DraftedPatch, "testRun" | "log"> | null> {
    if (!this.trials) return { testRun: { applies: true, builds: null, patched: null, control: null }, log: null };
    const { testRun, failed, summary: reason, excerpt, output } = await this.trials.runPatch(diff);
    const log = this.redacted(excerpt);
    await this.journal.record("test", `${name}: ${reason}`, { failed, detail: log });
    if (!failed) return { testRun, log: this.redacted(logOf(output, this.controlOutput)) };
    this.briefing.failures.push(
      `Hypothesis: ${hypothesis.slice(0, 600)}\n\n${diff.slice(0, 2500)}\nResult: ${reason}\n${log}`,
    );
    return null;
  }
}

function whyUntested(request: DraftRequest): string | null {
  const { runner } = request.settings;
  if (!runner) return "Tests are off here.";
  if (runner.build || runner.test) return null;
  const files = readKernelFiles(request);
  return "problem" in files ? files.problem : null;
}

/** Drafts a fix in a scratch worktree. A failure that the user can act on is an outcome, with the steps taken so far. */
export async function draftPatch(request: DraftRequest): Promise<DraftResult> {
  const { settings, revision = "HEAD" } = request;
  const journal = new Journal(new ModelClient(settings.model), settings.limits, request.onStep, request.stop);
  const { steps } = journal;
  let commit: string | null = null;
  let worktree: ScratchWorktree | undefined;
  let trials: Trials | null = null;
  try {
    const tree = await KernelTree.open(settings.tree);
    commit = await tree.resolveCommit(revision);
    if (!commit) throw new Refusal("invalid_input", `${settings.tree} has no commit ${revision}.`);
    const untested = whyUntested(request);
    if (settings.runner && !untested)
      trials = await Trials.open({ ...request, tree, commit, settings: settings.runner }, request.target);
    worktree = await ScratchWorktree.create(tree, commit);
    const patch = await new DraftLoop(request, await EditableSource.of(worktree), commit, trials, journal).run();
    const message = untested ? `The patch is untested. ${untested}` : readTestRun(patch.testRun).reason;
    return { outcome: "drafted", message, commit, patch, steps };
  } catch (error) {
    if (error instanceof BudgetSpent)
      return { outcome: "exhausted", message: error.message, commit, patch: null, steps };
    if (request.stop?.aborted) return { outcome: "failed", message: INTERRUPTED, commit, patch: null, steps };
    if (isRefusal(error)) return { outcome: "failed", message: error.message, commit, patch: null, steps };
    throw error;
  } finally {
    await trials?.close();
    await worktree?.remove();
  }
}
