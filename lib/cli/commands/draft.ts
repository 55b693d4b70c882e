import { type Command, InvalidArgumentError } from "commander";
import { formatPatchFile, UNNAMED_AUTHOR } from "@/lib/candidate/patch-file";
import { EXIT, printJson, printNotice, printText } from "@/lib/cli/output";
import { type DraftResult, draftPatch } from "@/lib/drafting/draft-loop";
import type { DraftStep } from "@/lib/drafting/journal";
import { DRAFT_LIMITS, type DraftOverrides, readDraftSettings, wholeNumberIn } from "@/lib/drafting/settings";
import { readTarget } from "@/lib/drafting/target";
import { Refusal } from "@/lib/errors";
import { describeRejection, openPaths, rejectionFor } from "@/lib/input/open-paths";
import { decodeText } from "@/lib/text/decode";

type Options = DraftOverrides & { commit?: string; reproducer?: string; config?: string; json?: boolean };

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

async function draft(path: string, options: Options): Promise<void> {
  const settings = readDraftSettings(process.env, options);
  const target = readTarget(decodeText(await readOneFile(path)));
  if (!target)
    throw new Refusal("invalid_input", `${path}: No kernel crash or AddressSanitizer report was found in it.`);
  const language = options.reproducer?.match(/\.c(prog)?(\.gz)?$/) ? "c" : "syz";
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => stopping.abort(new Refusal("unavailable", "Drafting was interrupted.")));
  }
  const result = await draftPatch({
    target,
    settings,
    revision: options.commit,
    reproducer: options.reproducer ? { language, content: await readOneFile(options.reproducer) } : undefined,
    config: options.config ? await readOneFile(options.config) : undefined,
    onStep: printStep,
    stop: stopping.signal,
  });
  const { patch } = result;
  const facts = { syzbotIds: [], cause: null, assisted: true };
  const file =
    patch && formatPatchFile([{ ...patch, diffText: patch.diff, author: UNNAMED_AUTHOR, date: new Date() }], facts);
  const tokens = tokenTotals(result);
  if (options.json) printJson({ ...result, model: settings.model.model, tokens, patchFile: file });
  else if (file) printText(file);
  for (const { message } of patch?.warnings ?? []) printNotice(`warning: ${message}`);
  printNotice(`Spent ${tokens.estimated ? "about " : ""}${tokens.input} input and ${tokens.output} output tokens.`);
  printNotice(patch ? result.message : `oopsdesk: ${result.message}`);
  if (!patch) process.exitCode = EXIT.rejected;
}

export function define(command: Command): void {
  command
    .description("draft a fix for a crash with a language model, and print it as a patch for git am")
    .argument("<report>", 'a kernel log or AddressSanitizer report; "-" reads standard input')
    .option("--tree <dir>", "a git checkout, which is only read (default: OOPSDESK_KERNEL_TREE)")
    .option("--commit <revision>", "the commit to patch (default: HEAD)")
    .option("--test <command>", "runs the reproducer; exit 0 means no crash. It runs model-written code: use a VM")
    .option("--build <command>", "builds the worktree, once before each patch's test runs")
    .option("--reproducer <file>", "given to the commands as $OOPSDESK_REPRODUCER")
    .option("--config <file>", "given to the commands as $OOPSDESK_CONFIG")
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
