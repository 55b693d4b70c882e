import type { Command } from "commander";
import { openPaths } from "@/lib/input/open-paths";
import { type MatchLine, matchLine, readReportLines } from "@/lib/sources/report-lines";
import { rank } from "@/lib/suggestions/rank";
import { Replay } from "@/lib/suggestions/replay";
import type { Kind } from "@/lib/suggestions/specimen";
import { printJson, printNotice } from "../output";
import { usableLines } from "../usable-lines";
import { withProfiles } from "../with-profiles";

const MATCHES_SHOWN = 20;

async function match(paths: string[]): Promise<void> {
  const replay = new Replay();
  const ids: MatchLine["id"][] = [];
  for await (const { line, profile } of withProfiles(usableLines(readReportLines(openPaths(paths), matchLine)))) {
    const likeliest = (kind: Kind): object[] => {
      const { query, candidates } = replay.lookUp(profile, kind);
      return rank(query, candidates)
        .slice(0, MATCHES_SHOWN)
        .map(({ bug, probability }) => ({ id: ids[bug], score: +probability.toPrecision(5) }));
    };
    if (line.ask !== false) {
      printJson({ id: line.id, crashes: likeliest("crash"), patches: likeliest("patch"), words: likeliest("words") });
    }
    replay.add(profile);
    ids.push(line.id);
  }
  if (ids.length === 0 && !process.exitCode) printNotice("The input holds no lines.");
}

export function define(command: Command): void {
  command
    .summary("find the crashes, descriptions and patches that are about one bug")
    .description(
      "For each line of a JSON Lines file, print the twenty earlier crashes, patches and reports in words that are " +
        'likeliest to be about the same bug, each with its probability. A line with "ask": false is only learnt. ' +
        "Needs no database.",
    )
    .argument(
      "<file...>",
      'lines of {"id", "kind": "crash"|"patch"|"words", "text", "title"?, "date"?, "diff"?, "ask"?}; gzip, or - for standard input',
    )
    .option("--json", "accepted for uniformity; the output is always JSON")
    .action(match);
}
