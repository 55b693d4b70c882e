import { type Command, InvalidArgumentError } from "commander";
import { formatPatchFile, UNNAMED_AUTHOR } from "@/lib/candidate/patch-file";
import { type DatabaseOptions, usingDatabase, withDataOption } from "@/lib/cli/database";
import { EXIT, printJson, printNotice, printText } from "@/lib/cli/output";
import { stopSignal } from "@/lib/cli/stop-signal";
import { type DraftRequest, type DraftResult, draftPatch } from "@/lib/drafting/draft-loop";
import type { DraftStep } from "@/lib/drafting/journal";
import { DRAFT_LIMITS, type DraftOverrides, readDraftSettings, wholeNumberIn } from "@/lib/drafting/settings";
import { readTarget } from "@/lib/drafting/target";
import { Refusal } from "@/lib/errors";
import { describeRejection, openPaths, rejectionFor } from "@/lib/input/open-paths";
import { OPERATOR } from "@/lib/services/actor";
import { exportPatchFile } from "@/lib/services/candidates/export-candidate";
import { draftFromLog } from "@/lib/services/drafting/draft-from-log";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { decodeText } from "@/lib/text/decode";

type Options = DraftOverrides &
  DatabaseOptions & {
    commit?: string;
    reproducer?: string;
    config?: string;
    record: boolean;
    sendPrivate?: boolean;
    json?: boolean;
  };

type Outcome = DraftResult & { patchFile: string | null };

async function readOneFile(path: string): Promise<Buffer> {
  for await (const input of openPaths([path], async () => true)) {
    if ("rejection" in input) throw new Refusal("invalid_input", describeRejection(input.rejection));
    if ("folder" in input) break;
    return await input.file.bytes().catch((error) => {
      throw new Refusal("invalid_input", describeRejection(rejectionFor(path, error)));
    });
  }
  throw new Refusal("invalid_input", `${path}: This is a folder; name one file.`);
}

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
  const language = options.reproducer?.match(/\.c(prog)?(\.gz)?$/) ? "c" : "syz";
  const request: DraftRequest = {
    target,
    settings,
    revision: options.commit,
    reproducer: options.reproducer ? { language, content: await readOneFile(options.reproducer) } : undefined,
    config: options.config ? await readOneFile(options.config) : undefined,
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
  withDataOption(command)
    .summary("draft a fix for a crash with a language model")
    .description("draft a fix for a crash with a language model, and print it as a patch for git am")
    .argument("<report>", 'a kernel log or AddressSanitizer report; "-" reads standard input')
    .option("--tree <dir>", "a git checkout, which is only read (default: OOPSDESK_KERNEL_TREE)")
    .option("--commit <revision>", "the commit to patch (default: HEAD)")
    .option("--test <command>", "runs the reproducer; exit 0 means no crash. It runs model-written code: use a VM")
    .option("--build <command>", "builds the worktree, once before each patch's test runs")
    .option("--reproducer <file>", "given to the commands as $OOPSDESK_REPRODUCER")
    .option("--config <file>", "given to the commands as $OOPSDESK_CONFIG")
    .option("--send-private", "agree to send the crash to the model even if it is of a private bug")
    .option("--no-record", "open no database: keep neither the report, the cost nor the candidate")
    .option("--json", "print one JSON line with the patch, every step and its tokens");
  for (const [name, limit] of Object.entries(DRAFT_LIMITS)) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    command.option(`--${flag} <n>`, `${limit.help} (default: ${limit.initial})`, (text) => {
      const value = wholeNumberIn(text, limit);
      if (value === null) throw new InvalidArgumentError(`Give a whole number from ${limit.min} to ${limit.max}.`);
      return value;
    });
  }
  command
    .addHelpText(
      "after",
      "\nNeeds OOPSDESK_MODEL_URL, OOPSDESK_MODEL and, if the endpoint has one, OOPSDESK_MODEL_KEY.",
    )
    .action(draft);
}
