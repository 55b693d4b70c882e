import type { TestRun } from "@/lib/candidate/test-run";
import type { BenchRequest } from "./bench";
import { whyNotApplicable } from "./borrowed-repository";
import type { CrashNames } from "./target";
import { Trials } from "./trials";

export type TestStep = { summary: string; failed: boolean; detail: string };

export type PatchRequest = BenchRequest & {
  diff: string;
  expected: CrashNames | null;
  onStep?: (step: TestStep) => void | Promise<void>;
};

export type TriedPatch = {
  testRun: TestRun;
  controlTitle: string | null;
  /** The consoles of the patched kernel and of the control, or the errors that came instead. */
  log: string;
};

const KEPT_CHARACTERS = 200_000;

/** The crash is near the end, after any amount of boot messages. */
function section(heading: string, output: string): string {
  const cut =
    output.length > KEPT_CHARACTERS ? `(The first ${output.length - KEPT_CHARACTERS} characters are left out.)\n` : "";
  return `==== ${heading} ====\n${cut}${output.slice(-KEPT_CHARACTERS)}\n`;
}

export function logOf(patched: string, control: string): string {
  return section("With the patch", patched) + section("Control, without the patch", control);
}

export async function tryPatch(request: PatchRequest): Promise<TriedPatch> {
  const { tree, commit, diff, onStep } = request;
  const refusal = await whyNotApplicable(tree, commit, diff);
  if (refusal) {
    await onStep?.({ summary: `The patch does not apply to ${commit.slice(0, 12)}.`, failed: true, detail: refusal });
    return {
      testRun: { applies: false, builds: null, patched: null, control: null },
      controlTitle: null,
      log: refusal,
    };
  }
  const trials = await Trials.open(request, request.expected);
  try {
    const control = await trials.runControl();
    await onStep?.({ summary: control.summary, failed: control.problem !== null, detail: control.excerpt });
    const { testRun, failed, summary, excerpt, output } = await trials.runPatch(diff);
    await onStep?.({ summary, failed, detail: excerpt });
    return { testRun, controlTitle: control.title, log: logOf(output, control.output) };
  } finally {
    await trials.close();
  }
}
