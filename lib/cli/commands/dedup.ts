import type { Command } from "commander";
import { replayOpinions } from "@/lib/encoder/replay-opinions";
import { describeRejection, openPaths, type Rejection } from "@/lib/input/open-paths";
import { profileOf } from "@/lib/similarity/profile";
import { rank } from "@/lib/similarity/rank";
import { Replay } from "@/lib/similarity/replay";
import { specimenOf } from "@/lib/similarity/specimen";
import { type ReportLine, readReportLines } from "@/lib/sources/report-lines";
import { EXIT, printJson, printNotice } from "../output";

const CANDIDATES_SHOWN = 10;

async function dedup(paths: string[]): Promise<void> {
  const replay = new Replay();
  const askEncoder = replayOpinions(printNotice);
  const ids: ReportLine["id"][] = [];
  const reject = (rejection: Rejection): void => {
    printNotice(describeRejection(rejection));
    process.exitCode = EXIT.rejected;
  };
  for await (const item of readReportLines(openPaths(paths))) {
    if ("rejection" in item) {
      reject(item.rejection);
      continue;
    }
    const { id, title, date, report } = item.line;
    const specimen = specimenOf({ title, date, log: report });
    const profile = profileOf(specimen);
    const opinion = await askEncoder(ids.length, specimen);
    const { query, candidates } = replay.lookUp(profile, opinion?.proposed);
    const ranked = rank(query, candidates);
    const likeliest = (opinion?.rescore(ranked) ?? ranked).slice(0, CANDIDATES_SHOWN);
    printJson({
      id,
      candidates: likeliest.map(({ bug, probability }) => ({ id: ids[bug], score: +probability.toPrecision(5) })),
    });
    replay.add(profile);
    ids.push(id);
  }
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
