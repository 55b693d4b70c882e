import type { Crash } from "@/lib/crash/crash";
import { PARSER_VERSION } from "@/lib/crash/parse";
import type { Report } from "@/lib/db/client";
import { DESCRIBED, describedCrash } from "@/lib/reports/described";
import { type ParsedColumns, parsedColumns, storedCrash } from "@/lib/services/reports/parsed-columns";

export type Update = { report: Report; position: number; parsed: ParsedColumns; isLost: boolean };

/** A crash that no stored report stands for. It takes its date and source from `sibling`. */
export type Find = { sibling: Report; position: number; parsed: ParsedColumns };

export type LogPlan = { updates: Update[]; finds: Find[] };

const LOST = "The parser no longer finds this crash in the log, so its earlier result is kept.";

export function storedColumns(report: Report): ParsedColumns {
  const { title, matchKeys, corrupted, type, impact, guiltyFile, subsystem, subsystemRule, kernelVersion, text } =
    report;
  return {
    title,
    matchKeys,
    corrupted,
    type,
    impact,
    function: report.function,
    guiltyFile,
    subsystem,
    subsystemRule,
    kernelVersion,
    text,
    crash: storedCrash(report),
    parserVersion: report.parserVersion,
  };
}

function withoutCrash(report: Report, position: number, logText: string): Update {
  const crash = storedCrash(report);
  if (!crash)
    return { report, position, parsed: parsedColumns(undefined, logText, report.statedTitles), isLost: false };
  const problems = [...crash.problems.filter((problem) => problem !== LOST), LOST];
  const parsed = { ...storedColumns(report), crash: { ...crash, problems }, parserVersion: PARSER_VERSION };
  return { report, position, parsed, isLost: !crash.problems.includes(LOST) };
}

function withCrash(report: Report, position: number, crash: Crash, logText: string): Update {
  return { report, position, parsed: parsedColumns(crash, logText, report.statedTitles), isLost: false };
}

function lineCount(text: string): number {
  return text.split("\n").length;
}

/**
 * Which crash each report is now. Decisions point at reports, so a report follows its crash by the line that it starts
 * on, and not by its place, which shifts when an earlier crash is newly found.
 */
function pairByLine(reports: Report[], crashes: Crash[]): Map<Report, number> {
  const pairs = new Map<Report, number>();
  const free = new Set(crashes.keys());
  const pairUp = (fits: (report: Report, crash: Crash, line: number) => boolean): void => {
    for (const report of reports.filter((report) => !pairs.has(report))) {
      const line = storedCrash(report)?.startLine ?? 0;
      for (const index of free) {
        if (!fits(report, crashes[index] as Crash, line)) continue;
        pairs.set(report, index);
        free.delete(index);
        break;
      }
    }
  };
  pairUp((_, crash, line) => crash.startLine === line);
  // The parser may now take another line for the headline of the same crash.
  pairUp((report, { startLine, text }, line) => {
    return (
      line === 0 || (startLine < line ? line < startLine + lineCount(text) : startLine < line + lineCount(report.text))
    );
  });
  return pairs;
}

/** What becomes of one log's reports, given in order of position, now that it parses to `crashes`. */
export function planLog(reports: Report[], crashes: Crash[], logText: string): LogPlan {
  if (reports[0]?.type === DESCRIBED) {
    return { updates: reports.map((report) => withCrash(report, 0, describedCrash(logText), logText)), finds: [] };
  }
  const local = reports.filter((report) => report.outsideId === "");
  // A log that came with a bug's id or title stands for that one bug, and is its first crash.
  const isBare = local.length > 1 || local[0]?.statedTitles.length === 0;
  const named = reports.filter((report) => !isBare || report.outsideId !== "");
  const updates = named.map((report) =>
    crashes[0] ? withCrash(report, 0, crashes[0], logText) : withoutCrash(report, 0, logText),
  );
  const [sibling] = local;
  if (!isBare || !sibling) return { updates, finds: [] };

  const pairs = pairByLine(local, crashes);
  let nextFree = crashes.length;
  for (const report of local) {
    const index = pairs.get(report);
    const crash = crashes[index ?? -1];
    updates.push(crash ? withCrash(report, index ?? 0, crash, logText) : withoutCrash(report, nextFree++, logText));
  }
  const taken = new Set(pairs.values());
  const finds = crashes.flatMap((crash, position) =>
    taken.has(position) ? [] : [{ sibling, position, parsed: parsedColumns(crash, logText, []) }],
  );
  return { updates, finds };
}
