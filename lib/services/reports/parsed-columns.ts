import type { Crash } from "@/lib/crash/crash";
import { PARSER_VERSION } from "@/lib/crash/parse";
import { matchKeysOf } from "@/lib/identity/match-keys";
import { cleanTitle } from "@/lib/identity/title";
import { DESCRIBED, routeDescription } from "@/lib/reports/described";
import { routeCrash } from "@/lib/subsystem/route";
import { storable } from "@/lib/text/decode";

/** The parser's record as `Report.crash` holds it. */
export type StoredCrash = Omit<Crash, "text">;

/** The columns of a report that can be computed again from its log. */
export type ParsedColumns = {
  title: string;
  matchKeys: string[];
  corrupted: boolean;
  type: string;
  impact: number;
  function: string | null;
  guiltyFile: string | null;
  subsystem: string | null;
  subsystemRule: string | null;
  kernelVersion: string | null;
  text: string;
  crash: StoredCrash | null;
  parserVersion: number;
};

/** Of a log with no crash in it, pages show the end, where trouble usually is. The log itself is kept whole. */
const UNRECOGNISED_TEXT_LENGTH = 64 * 1024;

export function storedCrash(report: { crash: unknown }): StoredCrash | null {
  return report.crash as StoredCrash | null;
}

function unrecognisedTitle(logText: string): string {
  return cleanTitle(`Unrecognised log: ${/\S.{0,79}/.exec(logText)?.[0] ?? ""}`);
}

export function parsedColumns(found: Crash | undefined, logText: string, statedTitles: string[]): ParsedColumns {
  const { text = logText.slice(-UNRECOGNISED_TEXT_LENGTH), ...crash } = found ?? {};
  const route = found && (found.type === DESCRIBED ? routeDescription(found) : routeCrash(found)[0]);
  return {
    title: found ? cleanTitle(found.title) : unrecognisedTitle(logText),
    matchKeys: matchKeysOf(found ?? null, text, statedTitles),
    corrupted: found?.corrupted ?? true,
    type: found?.type ?? "other",
    impact: found?.impact ?? 0,
    function: found?.function ?? null,
    guiltyFile: found?.guiltyFile ?? null,
    subsystem: route?.name ?? null,
    subsystemRule: route?.rule ?? null,
    kernelVersion: found?.kernelVersion ?? null,
    text: storable(text),
    crash: found ? (crash as StoredCrash) : null,
    parserVersion: PARSER_VERSION,
  };
}
