import type { Command } from "commander";
import { formatPatchFile, UNNAMED_AUTHOR } from "@/lib/candidate/patch-file";
import { type DatabaseOptions, usingDatabase, withDataOption } from "@/lib/cli/database";
import { EXIT, printJson, printNotice, printText, showStatus } from "@/lib/cli/output";
import {
  type RunnerOptions,
  readOneFile,
  readTestFiles,
  withLimitOptions,
  withRunnerOptions,
} from "@/lib/cli/runner-options";
import { stopSignal } from "@/lib/cli/stop-signal";
import { type DraftRequest, type DraftResult, draftPatch } from "@/lib/drafting/draft-loop";
import type { DraftStep } from "@/lib/drafting/journal";
import { DRAFT_LIMITS, type DraftOverrides, readDraftSettings } from "@/lib/drafting/settings";
import { Refusal } from "@/lib/errors";
import { readTarget } from "@/lib/runner/target";
import { OPERATOR } from "@/lib/services/actor";
import { exportPatchFile } from "@/lib/services/candidates/export-candidate";
import { draftFromLog } from "@/lib/services/drafting/draft-from-log";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { decodeText } from "@/lib/text/decode";

type Options = DraftOverrides &
  RunnerOptions &
  DatabaseOptions & {
    record: boolean;
    sendPrivate?: boolean;
    json?: boolean;
  };

type Outcome = DraftResult & { patchFile: string | null };

function printStep({ round, kind, summary, usage }: DraftStep): void {
  const tokens = usage ? ` (${usage.estimated ? "about " : ""}${usage.input} tokens in, ${usage.output} out)` : "";
  printNotice(`${round ? `round ${round}` : "prepare"} ${kind.padEnd(10)} ${summary}${tokens}`);
}

function tokenTotals({ steps }: DraftResult): { input: number; output: number; estimated: boolean } {
  const usages = steps.flatMap(({ usage }) => usage ?? []);
  return {
    input: usages.reduce((sum, { input }) => sum + input, 0),
    output: usages.reduce((sum, { output }) => sum + output, 0),
    estimated: usages.some(({ estimated }) => estimated),
  };
}

function draftAndRecord(log: Buffer, request: DraftRequest, options: Options): Promise<Outcome> {
  return usingDatabase(options, async ({ db }) => {
    const result = await draftFromLog(db, OPERATOR, log, request, options);
    const { clusterId: id, postingId } = result;
    printNotice(`Recorded on the page /clusters/${id}.`);
    return { ...result, patchFile: postingId ? (await exportPatchFile(db, { id, postingId })).text : null };
  });
}

async function draftOnly(request: DraftRequest): Promise<Outcome> {
  const result = await draftPatch(request);
  const patches = result.patch
    ? [{ ...result.patch, diffText: result.patch.diff, author: UNNAMED_AUTHOR, date: new Date() }]
    : [];
  return { ...result, patchFile: formatPatchFile(patches, { syzbotIds: [], cause: null, assisted: true }) || null };
}

async function draft(path: string, options: Options): Promise<void> {
  const settings = readDraftSettings(process.env, options);
  const log = await readOneFile(path);
  const target = readTarget(decodeText(log));
  if (!target)
    throw new Refusal("invalid_input", `${path}: No kernel crash or AddressSanitizer report was found in it.`);
  // A mistyped folder should be refused before anything is stored.
  await KernelTree.open(settings.tree);
  const request: DraftRequest = {
    target,
    settings,
    revision: options.commit,
    ...(await readTestFiles(options)),
    onActivity: showStatus,
    onStep: printStep,
    stop: stopSignal(),
  };
  const result = options.record ? await draftAndRecord(log, request, options) : await draftOnly(request);
  const { patch, patchFile, message } = result;
  const tokens = tokenTotals(result);
  if (options.json) printJson({ ...result, model: settings.model.model, tokens });
  // A file must get the patch exactly, form feeds and carriage returns included; only a terminal needs protecting.
  else if (patchFile && process.stdout.isTTY) printText(patchFile);
  else if (patchFile) process.stdout.write(patchFile);
  for (const warning of patch?.warnings ?? []) printNotice(`It may only hide the crash. ${warning.message}`);
  printNotice(`Counted ${tokens.estimated ? "about " : ""}${tokens.input} input and ${tokens.output} output tokens.`);
  printNotice(patch ? message : `oopsdesk: ${message}`);
  if (!patch) process.exitCode = EXIT.rejected;
}

export function define(command: Command): void {
  withRunnerOptions(withDataOption(command))
    .summary("draft a fix for a crash with a language model")
    .description("draft a fix for a crash with a language model, and print it as a patch for git am")
    .argument("<report>", 'a kernel log or AddressSanitizer report; "-" reads standard input')
    .option("--send-private", "agree to send the crash to the model even if it is of a private bug")
    .option("--no-record", "open no database: keep neither the report, the cost nor the candidate")
    .option("--json", "print one JSON line with the patch, every step and its tokens");
  withLimitOptions(command, DRAFT_LIMITS)
    .addHelpText(
      "after",
      "\nNeeds OOPSDESK_MODEL_URL, OOPSDESK_MODEL and, if the endpoint has one, OOPSDESK_MODEL_KEY.",
    )
    .action(draft);
}
