import type { Command } from "commander";
import { PARSER_VERSION } from "@/lib/crash/parse";
import { type ReparseProgress, reparse } from "@/lib/services/parsing/reparse";
import { describeTally, FIELD_LABELS } from "@/lib/services/parsing/tally";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { printJson, printNotice, printTable, printText, showStatus } from "../output";

type Options = DatabaseOptions & { apply?: boolean; json?: boolean };

function showProgress({ stage, tally, totalLogs }: ReparseProgress): void {
  showStatus(
    stage === "logs" ? `${tally.logs} of ${totalLogs} logs, ${tally.changed} reports changed` : "Regrouping bugs",
  );
}

async function run(options: Options): Promise<void> {
  const { apply, tally } = await usingDatabase(options, ({ db }) => reparse(db, options.apply === true, showProgress));
  showStatus("");
  if (options.json) return printJson({ applied: apply, parserVersion: PARSER_VERSION, ...tally });
  if (tally.examples.length > 0) {
    const rows = tally.examples.map(({ bugId, field, before, after }) => [bugId, FIELD_LABELS[field], before, after]);
    printTable(["bug", "what", "before", "after"], rows);
    printText("");
  }
  printText(describeTally(tally, apply));
  if (!apply && tally.changed + tally.found > 0) printNotice("Nothing was stored. Add --apply to store these changes.");
}

export function define(command: Command): void {
  withDataOption(command)
    .summary("parse the stored logs again")
    .description(
      "Shows what this version of the parser and the current noise frames would change. Decisions stay as they are.",
    )
    .option("--apply", "store the changes")
    .option("--json", "print the result as one JSON line")
    .action(run);
}
