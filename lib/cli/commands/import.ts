import type { Command } from "commander";
import { openPaths } from "@/lib/input/open-paths";
import { describeRejections, RejectionLog } from "@/lib/input/rejection";
import { OPERATOR } from "@/lib/services/actor";
import { dateField } from "@/lib/services/fields";
import { type ImportProgress, isSourceFolder, runImport } from "@/lib/services/import/run-import";
import { checkedBy } from "../arguments";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { EXIT, printJson, printNotice, printTable, showStatus } from "../output";

type Options = DatabaseOptions & { json?: boolean; keepUnrecognised?: boolean; private?: boolean; date?: Date };

function showProgress({ file, fraction, added, unchanged, rejected }: ImportProgress): void {
  showStatus(`${Math.round(fraction * 100)}%  ${added} added, ${unchanged} unchanged, ${rejected} rejected  ${file}`);
}

async function run(paths: string[], options: Options): Promise<void> {
  const rejections = new RejectionLog(printNotice);
  const summary = await usingDatabase(options, ({ db }) =>
    runImport(db, OPERATOR, openPaths(paths, isSourceFolder), {
      keepUnrecognised: options.keepUnrecognised,
      date: options.date,
      visibility: options.private ? "private" : "team",
      onProgress: showProgress,
      onRejection: (rejection) => rejections.add(rejection),
    }),
  ).finally(() => rejections.finish());
  showStatus("");
  for (const text of describeRejections(summary.notes)) printNotice(text);
  if (options.json) printJson(summary);
  else printTable(["added", "unchanged", "rejected"], [[summary.added, summary.unchanged, summary.rejected]]);
  if (summary.rejected > 0) process.exitCode = EXIT.rejected;
}

export function define(command: Command): void {
  withDataOption(command)
    .summary("import crashes, mail and other sources")
    .description(
      "Imports each file by its content. Importing again adds nothing; a bad item is reported and the rest go in.",
    )
    .argument("<paths...>", "files, gzip files, folders, or - for standard input")
    .option("--keep-unrecognised", "keep a log even when no crash is found in it")
    .option("--date <day>", "when the crashes in plain logs happened", checkedBy(dateField))
    .option("--private", "show what is new to admins only, until they add others")
    .option("--json", "print the summary as one JSON line")
    .action(run);
}
