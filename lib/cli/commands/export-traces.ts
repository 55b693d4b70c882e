import { type Command, Option } from "commander";
import { z } from "zod";
import { groupBy } from "@/lib/collections";
import { readHeldOutRankers } from "@/lib/encoder/held-out-rankers";
import { TRACE_FILTERS, type TraceFilter } from "@/lib/encoder/trace-text";
import { type TrainingBug, type TrainingTrace, trainingSet } from "@/lib/encoder/training-set";
import { Refusal } from "@/lib/errors";
import { openPaths } from "@/lib/input/open-paths";
import { storedTrainingBugs } from "@/lib/services/encoder/training-bugs";
import { readReportLines, reportLine } from "@/lib/sources/report-lines";
import { specimenOf } from "@/lib/suggestions/specimen";
import { countOf, formatCount } from "@/lib/text/count";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { printJson, printNotice } from "../output";
import { usableLines } from "../usable-lines";

type Options = DatabaseOptions & { filter: TraceFilter; split?: string; heldOutRankers?: string };

const labelledLine = reportLine.extend({
  group: z.union([z.string(), z.int()], "must be a string, a whole number or null").nullish(),
  split: z.string("must be a string").nullish(),
});

async function* labelledBugs(paths: string[], wantedSplit: string | undefined): AsyncGenerator<TrainingBug> {
  const splits = new Set<string>();
  for await (const line of usableLines(readReportLines(openPaths(paths), labelledLine))) {
    const { id, title, date, report, group, split } = line;
    if (split) splits.add(split);
    if (wantedSplit !== undefined && split !== wantedSplit) continue;
    const specimen = specimenOf({ title, date, log: report });
    yield { id: String(id), group: String(group ?? "").trim() || null, different: [], specimen };
  }
  const found = [...splits].sort().slice(0, 10).join(", ") || "none";
  if (wantedSplit === undefined && splits.size > 1) {
    printNotice(`Every split is exported (${found}). Add --split to keep test bugs out of training.`);
  } else if (wantedSplit !== undefined && !splits.has(wantedSplit)) {
    throw new Refusal("invalid_input", `No line has the split "${wantedSplit}". Found: ${found}.`);
  }
}

function summarise(traces: TrainingTrace[]): string {
  const labelled = traces.filter(({ group }) => group !== null);
  const duplicates = [...groupBy(labelled, ({ group }) => group).values()].filter((members) => members.length > 1);
  const groups = `${countOf(duplicates.length, "group")} of duplicates`;
  return `${countOf(traces.length, "trace")}, ${formatCount(labelled.length)} labelled, with ${groups}.`;
}

async function exportTraces(paths: string[], options: Options, command: Command): Promise<void> {
  if (paths.length > 0 && options.data) command.error("error: give files or --data, not both");
  if (paths.length === 0 && options.split !== undefined) command.error("error: --split needs a labelled file");
  const ranker = options.heldOutRankers ? await readHeldOutRankers(options.heldOutRankers) : undefined;
  const traces = await (paths.length > 0
    ? trainingSet(labelledBugs(paths, options.split), options.filter, ranker)
    : usingDatabase(options, ({ db }) => trainingSet(storedTrainingBugs(db), options.filter, ranker)));
  for (const trace of traces) printJson(trace);
  printNotice(summarise(traces));
}

export function define(command: Command): void {
  withDataOption(command)
    .summary("export training data for the encoder")
    .description(
      "Print each bug's filtered trace with its group, as JSON lines for training/encoder.py. Reads labelled " +
        "files or, without any, this installation's clusters and decisions.",
    )
    .argument("[file...]", 'lines of {"id", "report", "group"?, "title"?, "date"?, "split"?}; gzip, or -')
    .option("--split <name>", 'only the lines with this "split"')
    .addOption(new Option("--filter <name>", "how a report becomes text").choices(TRACE_FILTERS).default("words"))
    .option("--held-out-rankers <file>", "from training/ranker.ts --held-out, when it was trained on these bugs")
    .option("--json", "accepted for uniformity; the output is always JSON")
    .action(exportTraces);
}
