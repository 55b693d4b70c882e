import { findBlame } from "./blame";
import { alternativeTitles, classifyTitle } from "./classify-title";
import type { Crash } from "./crash";
import { type CrashType, impactOf } from "./crash-types";
import { findDamage } from "./damage";
import { readFacts } from "./facts";
import { findGuiltyFile } from "./guilty-file";
import { FRAGMENTS } from "./kinds";
import { noiseTest } from "./noise";
import { type Found, withOverflowsJoined, withoutEchoes } from "./one-event";
import { type RawReport, splitReports } from "./split-reports";
import { readStacks } from "./stacks";
import { buildTitle, titleNames, titleRule } from "./title";

/** Raised whenever the same log may give another result, so that stored reports can be parsed again. */
export const PARSER_VERSION = 3;

/** A machine that warns in a loop fills a log with copies of one report. */
export const MOST_CRASHES_PER_LOG = 10_000;

export type ParseOptions = {
  /** More functions never to blame. A * stands for any text. */
  noiseFrames?: string[];
  /** Told how many crashes lie past `MOST_CRASHES_PER_LOG`. */
  onUnread?: (count: number) => void;
};

const NEAR_NULL = /^KASAN: null-ptr-deref|(?:virtual address|Failing address:) 0{5,16}[\da-f]{0,3}\b/;

/** The title keeps syzbot's words, but the report may tell more about the type than they do. */
function typeOf(title: string, report: RawReport, prose: string[]): CrashType {
  if (report.kind.title.includes("{message}")) return "rust-panic";
  const { type } = classifyTitle(title);
  const isFault = type === "protection-fault" || type === "page-fault";
  if (isFault && prose.some((line) => NEAR_NULL.test(line))) return "null-dereference";
  return type === "warning" && report.match.input.includes("lib/list_debug.c") ? "list-corruption" : type;
}

function readCrash(report: RawReport, noiseFrames: string[]): Crash {
  const rule = titleRule(report);
  const noise = noiseTest(noiseFrames, rule.noise);
  const found = readStacks(report, noise);
  const blame = findBlame(found);
  const shown = [...report.preface];
  const prose: string[] = [];
  for (const line of report.lines) {
    if (line.followsBlank && line !== report.lines[0]) shown.push("");
    shown.push(line.text);
    if (!line.isHexDump && !line.code) prose.push(line.body);
  }
  const facts = readFacts(report.lines, prose, found.stacks);
  const titled = (name: string | null, pattern = rule.title): string => buildTitle(report, pattern, name, facts.access);
  const [title = titled(null), ...otherTitles] = (blame.titleFunction ? titleNames(blame.titleFunction) : []).map(
    (name) => titled(name),
  );
  const { syzbotTitle } = report.kind;
  const theirs = syzbotTitle ? titled(null, syzbotTitle) : blame.helper && titled(blame.helper);
  const type = typeOf(title, report, prose);
  const damage = findDamage(found, blame);
  const [blamed] = blame.frames;
  const others = (titles: string[]): string[] =>
    damage.corrupted ? [] : titles.concat(...titles.map(alternativeTitles)).filter((other) => other !== title);
  const syzbotTitles = theirs && theirs !== title ? others([theirs]) : [];
  return {
    title,
    altTitles: [...others([title, ...otherTitles]), ...syzbotTitles],
    syzbotTitles,
    type,
    impact: impactOf(type, facts.access?.kind),
    function: blamed?.function ?? null,
    blameReason: blame.reason,
    frames: blame.frames.filter((frame) => !frame.inline).map((frame) => frame.function),
    guiltyFile: findGuiltyFile(
      found.ownFrames.length > 0 ? found.ownFrames : (found.stacks[0]?.frames ?? blame.frames),
      report.match.input,
      found.dump?.pc.at(-1) ?? found.named.at(-1),
    ),
    stacks: found.stacks,
    ...facts,
    ...damage,
    text: shown.join("\n"),
    startLine: report.lines[0]?.number ?? 1,
  };
}

const HEADLINE_LINES = 12;

/** Every crash in a log, in order, but with the minor ones last. Never throws. */
export function parseCrashes(text: string, { noiseFrames = [], onUnread }: ParseOptions = {}): Crash[] {
  const found: Found[] = [];
  let fragment: RawReport | undefined;
  let unread = 0;
  splitReports(text, (report) => {
    if (FRAGMENTS.includes(report.kind)) fragment ??= report;
    else if (found.length === MOST_CRASHES_PER_LOG) unread++;
    else {
      const head = report.lines.slice(0, HEADLINE_LINES).map((line) => line.body);
      const hasCode = report.lines.some((line) => line.code);
      found.push({ crash: readCrash(report, noiseFrames), head, hasCode, isMinor: report.kind.minor === true });
    }
  });
  if (found.length === 0) return fragment ? [readCrash(fragment, noiseFrames)] : [];
  const inOrder = withoutEchoes(found).sort((a, b) => +a.isMinor - +b.isMinor || a.crash.startLine - b.crash.startLine);
  const crashes = withOverflowsJoined(inOrder.map(({ crash }) => crash));
  if (unread > 0) {
    onUnread?.(unread);
    crashes.at(-1)?.problems.push(`${unread} later crashes in this log were not read. Split the log to read them.`);
  }
  return crashes;
}
