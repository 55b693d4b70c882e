import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { groupBy } from "@/lib/collections";
import { measure } from "@/lib/desk-check/desk-check";
import { gateInputOf } from "@/lib/desk-check/input";
import { judge, UNCHECKED } from "@/lib/desk-check/judge";
import { patchworkChecks } from "@/lib/desk-check/patchwork-checks";
import { respinHoursOf, withRespin } from "@/lib/desk-check/size";
import { DEFAULT_THRESHOLDS, type Thresholds } from "@/lib/desk-check/thresholds";
import { messageOf, Refusal } from "@/lib/errors";
import { describeRejection, openPaths } from "@/lib/input/open-paths";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { type RangePatch, readRange, withBaseFiles } from "@/lib/sources/series-in-tree";
import { EXIT, printJson, printNotice, printText } from "../output";
import { printDeskCheck } from "../print-desk-check";
import { readPostings } from "../read-postings";

type Options = { json?: true; patchwork?: true; verbose?: true; tree?: string; thresholds?: string };

type Subject = {
  rootMessageId: string;
  title: string;
  version: number;
  patchCount: number;
  complete: boolean;
  patches: RangePatch[];
  respinHours?: number;
  tree: KernelTree | null;
  base?: string;
};

function isRange(argument: string): boolean {
  return /[^./]\.\.\.?(?![./])|\^!$/.test(argument) && !existsSync(argument);
}

async function rangeSubject(range: string, options: Options): Promise<Subject> {
  const tree = await KernelTree.open(options.tree ?? ".");
  const patches = await readRange(tree, range);
  const rootMessageId = patches[0]?.messageId ?? "";
  const outline = { rootMessageId, title: range, version: 1, patchCount: patches.length, complete: true };
  return { ...outline, patches, tree, base: `${rootMessageId}^` };
}

async function mailSubjects(paths: string[], options: Options): Promise<Subject[]> {
  const tree = await KernelTree.configured(options.tree);
  const { postings, rejections } = await readPostings(paths);
  for (const rejection of rejections) printNotice(describeRejection(rejection));
  if (rejections.length > 0) process.exitCode = EXIT.rejected;
  else if (postings.length === 0) throw new Refusal("invalid_input", "The input holds no patch.");
  const versions = groupBy(postings, ({ seriesId }) => seriesId);
  return postings.map((posting) => ({
    ...posting,
    respinHours: respinHoursOf(posting, versions.get(posting.seriesId) ?? []),
    tree,
  }));
}

async function thresholdsIn(path: string): Promise<Thresholds> {
  // Loaded on demand: the validator takes longer to start than most checks take to run.
  const { readThresholds } = await import("@/lib/desk-check/threshold-input");
  for await (const input of openPaths([path], async () => true)) {
    if ("rejection" in input) throw new Refusal("invalid_input", describeRejection(input.rejection));
    try {
      if ("file" in input) return readThresholds(JSON.parse(await input.file.text()));
    } catch (error) {
      throw new Refusal("invalid_input", `${path}: ${messageOf(error)}`);
    }
  }
  throw new Refusal("invalid_input", `${path}: This is a folder, not a file of thresholds.`);
}

async function checkSubject(subject: Subject, thresholds: Thresholds, options: Options): Promise<void> {
  const { rootMessageId, title, version, patchCount, complete, patches, tree } = subject;
  const bare = gateInputOf(subject);
  const diffTexts = patches.map(({ diffText }) => diffText);
  const input = tree ? await withBaseFiles(bare, diffTexts, tree, subject.base) : bare;
  const check = judge(withRespin(measure(input), subject.respinHours), thresholds);
  if (check.verdict === "return") process.exitCode = EXIT.rejected;

  if (options.patchwork) patchworkChecks(check, patches).forEach(printJson);
  else if (options.json) printJson({ rootMessageId, title, version, complete, ...check, unchecked: UNCHECKED });
  else {
    const partial = complete ? "" : ` (${patches.length} of ${patchCount} patches)`;
    printDeskCheck(`${version > 1 ? `[v${version}] ` : ""}${title}${partial}`, patchCount, check, !!options.verbose);
  }
}

export function define(command: Command): void {
  command
    .description("Run the desk check on patches. Exits 1 when a series would be returned.")
    .argument("[input...]", 'patch files, mailboxes, folders, git ranges such as origin..HEAD, or "-"')
    .option("--json", "print one JSON line for each posting")
    .addOption(new Option("--patchwork", "print a Patchwork check for each patch and gate").conflicts("json"))
    .option("--verbose", "list all evidence, and show repeated code side by side")
    .option("--tree <folder>", "the kernel git tree (default: $OOPSDESK_KERNEL_TREE; for a range, this folder)")
    .option("--thresholds <file>", "thresholds as JSON, as the settings page shows them")
    .action(async (inputs: string[], options: Options) => {
      if (inputs.length === 0 && process.stdin.isTTY) command.error("error: name a patch, a mailbox or a git range");
      const thresholds = options.thresholds ? await thresholdsIn(options.thresholds) : DEFAULT_THRESHOLDS;
      const paths = inputs.length === 0 ? ["-"] : inputs.filter((input) => !isRange(input));
      const subjects = paths.length > 0 ? await mailSubjects(paths, options) : [];
      for (const range of inputs.filter(isRange)) subjects.push(await rangeSubject(range, options));
      for (const subject of subjects) await checkSubject(subject, thresholds, options);
      if (subjects.length > 0 && !options.json && !options.patchwork) printText(UNCHECKED);
    });
}
