import type { Command } from "commander";
import { configuredFolder } from "@/lib/encoder/model-folder";
import { replayOpinions } from "@/lib/encoder/replay-opinions";
import { openPaths } from "@/lib/input/open-paths";
import { type ReportLine, readReportLines } from "@/lib/sources/report-lines";
import { rank } from "@/lib/suggestions/rank";
import { Replay } from "@/lib/suggestions/replay";
import { specimenOf } from "@/lib/suggestions/specimen";
import { printJson, printNotice } from "../output";
import { usableLines } from "../usable-lines";
import { withProfiles } from "../with-profiles";

const CANDIDATES_SHOWN = 10;

async function dedup(paths: string[]): Promise<void> {
  const replay = new Replay();
  const askEncoder = configuredFolder() ? replayOpinions(printNotice) : null;
  const ids: ReportLine["id"][] = [];
  for await (const { line, profile } of withProfiles(usableLines(readReportLines(openPaths(paths))))) {
    const { id, title, date, report } = line;
    const opinion = await askEncoder?.(ids.length, specimenOf({ title, date, log: report }));
    const { query, candidates } = replay.lookUp(profile, "crash", opinion?.proposed);
    const ranked = rank(query, candidates);
    const likeliest = (opinion?.rescore(ranked) ?? ranked).slice(0, CANDIDATES_SHOWN);
    printJson({
      id,
      candidates: likeliest.map(({ bug, probability }) => ({ id: ids[bug], score: +probability.toPrecision(5) })),
    });
    replay.add(profile);
    ids.push(id);
  }
  if (ids.length === 0 && !process.exitCode) printNotice("The input holds no crashes.");
}

export function define(command: Command): void {
  command
    .summary("rank each crash's likely duplicates")
    .description(
      "For each line of a JSON Lines file, print the ten likeliest duplicates among the earlier lines, each with " +
        "its probability. Needs no database. OOPSDESK_ENCODER names a trained encoder to use as well.",
    )
    .argument("<file...>", 'lines of {"id", "report", "title"?, "date"?}; gzip, or - for standard input')
    .option("--json", "accepted for uniformity; the output is always JSON")
    .action(dedup);
}
