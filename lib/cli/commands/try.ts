import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { readTestRun, TEST_RESULT_LABELS } from "@/lib/candidate/test-run";
import { EXIT, printJson, printNotice } from "@/lib/cli/output";
import { type RunnerOptions, readOneFile, readTestFiles, withRunnerOptions } from "@/lib/cli/runner-options";
import { stopSignal } from "@/lib/cli/stop-signal";
import { messageOf, Refusal } from "@/lib/errors";
import { readRunnerSettings } from "@/lib/runner/settings";
import { type PatchRequest, tryPatch } from "@/lib/runner/try-patch";
import { parseDiff } from "@/lib/series/diff";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { decodeText } from "@/lib/text/decode";

type Options = RunnerOptions & { title?: string; log?: string };

async function readDiff(path: string): Promise<string> {
  const text = decodeText(await readOneFile(path));
  // Only a file that was saved with Windows line ends has them on its hunk headers.
  const diff = /^@@ .*\r\n/m.test(text) ? text.replaceAll("\r\n", "\n") : text;
  if (parseDiff(diff).length === 0) throw new Refusal("invalid_input", `${path}: No diff was found in it.`);
  return diff.endsWith("\n") ? diff : `${diff}\n`;
}

async function saveLog(path: string | undefined, text: string): Promise<void> {
  if (!path) return;
  await writeFile(path, text, { flag: text ? "w" : "a" }).catch((error) => {
    throw new Refusal("invalid_input", `The log cannot be written: ${messageOf(error)}`);
  });
}

async function requestFor(path: string, options: Options): Promise<PatchRequest> {
  const tree = await KernelTree.configured(options.tree);
  if (!tree) throw new Refusal("invalid_input", "Name a git repository with --tree or OOPSDESK_KERNEL_TREE.");
  const { commit: revision = "HEAD", title } = options;
  const commit = await tree.resolveCommit(revision);
  if (!commit) throw new Refusal("invalid_input", `${tree.folder} has no commit ${revision}.`);
  const print = (text: string): void => printNotice(`${process.uptime().toFixed(0).padStart(4)} s  ${text}`);
  return {
    ...{ tree, commit, diff: await readDiff(path), ...(await readTestFiles(options)) },
    settings: readRunnerSettings(process.env, options),
    expected: title ? { title: title.trim().replace(/ \(\d+\)$/, ""), altTitles: [] } : null,
    onActivity: print,
    onStep: ({ summary, failed, detail }) => print(failed && detail ? `${summary}\n${detail}` : summary),
    stop: stopSignal(),
  };
}

async function run(path: string, options: Options): Promise<void> {
  const request = await requestFor(path, options);
  // A mistyped folder should be refused before the long build.
  await saveLog(options.log, "");
  const { testRun, controlTitle, log } = await tryPatch(request).catch((error) => {
    throw request.stop?.aborted ? new Refusal("unavailable", "The test was interrupted.") : error;
  });
  const { patched, control, applies, builds, otherCrash = null } = testRun;
  const { result, reason } = readTestRun(testRun);
  printJson({
    ...{ runs: patched?.runs ?? 0, crashes: patched?.crashes ?? 0 },
    ...{ controlRuns: control?.runs ?? 0, controlCrashes: control?.crashes ?? 0, controlTitle },
    ...{ result, reason, applies, builds, otherCrash, commit: request.commit },
  });
  await saveLog(options.log, log);
  printNotice(`${TEST_RESULT_LABELS[result]}.`);
  if (result !== "stopped") process.exitCode = EXIT.rejected;
}

export function define(command: Command): void {
  withRunnerOptions(command)
    .summary("test whether a patch stops a crash")
    .description(
      "Builds the kernel with and without a patch, and runs the reproducer on both in QEMU. " +
        "Exits 0 only when the unpatched kernel crashed and the patch stopped it.",
    )
    .argument("<patch>", 'a diff, or the output of git format-patch; "-" reads standard input')
    .option("--title <title>", "the crash to expect (default: whatever the unpatched kernel gives first)")
    .option("--log <file>", "save both consoles here")
    .option("--json", "accepted for uniformity: the result is always one JSON line")
    .action(run);
}
