import { type KernelLine, readKernelLines } from "@/lib/console/kernel-lines";
import { type FrameLine, readBareFrame, readFrameLine } from "./frame-line";
import { type Headline, readHeadline } from "./headline";
import { FRAGMENTS, UNEXPECTED_REBOOT } from "./kinds";
import { HARMLESS_DUMP, STACK_DUMP } from "./kinds-of-notice";
import { builtInNoise } from "./noise";
import { readSection } from "./sections";

export type ReportLine = Omit<KernelLine, "caller" | "uptime" | "filed"> & {
  /** The text without its indentation. */
  body: string;
  code: FrameLine | null;
  /** Registers, instruction bytes or memory. */
  isHexDump: boolean;
  /** Blank lines are kept only for display, since mailers add and drop them. */
  followsBlank: boolean;
};

/** One crash's lines, not yet understood. */
export type RawReport = Headline & {
  /** What the kernel said just before the headline, such as the failed condition. */
  preface: string[];
  /** From the headline on. */
  lines: ReportLine[];
  traceLines: number;
  /** Another crash began, and nothing tells their lines apart. */
  interrupted: boolean;
};

const LIMITS = {
  reportLines: 3000,
  prefaceLines: 4,
  openReports: 64,
  strayLines: 100,
  sequelLines: 12,
  bareFrame: 100,
  noticeLines: 3,
};

const PREFACE =
  /^(?:-+\[ cut here|8<--- cut|list_\w+ (?:corruption|double)|usercopy: |skbuff: skb_|assertion failed|page dumped because|kobject_add_internal|(?:\w+: )?detected buffer overflow|CFI failure \(|VERIFY\w*\()/;
const HEX_DUMP =
  /^(?!RIP|CPU)(?:[RCDFG][A-Z\d]{1,2}|[xr]\d\d? ?|Code|raw|>?[\da-f]{4,16}): {1,2}[\da-f]{2}(?:[\da-f]{6}|[ :]|\d\d[ :])/;
const CUT_HERE = /cut here/;
const END = /^(?:---\[ end |Kernel Offset: |Rebooting in )/;
const RULER = /^={50,}$/;
const SANITIZER = /^(?:BUG: K[A-Z]+|UBSAN)/;
/** Lines that surely belong to a report, though they name no code. The text ends at the last of these. */
const STRUCTURE =
  /^(?:<\/|(?:[A-Z][A-Z\d]{1,3}|Code|Hardware name|Workqueue|Modules linked in|Tainted|#\d+): |>?[\da-f]{4,16}: |Memory state|The buggy|Call [Tt]race|Kernel panic|handlers:|\[<\w+>\] |\^$)|, at: |lock.{0,20} held|\[#\d+\]/;
/** Panics that only follow from the crash before them. */
const CONSEQUENCE =
  /^Kernel panic - not syncing: (?:.{0,20}panic_on_|Fatal exception|hung_task|softlockup|Hard LOCKUP|RCU Stall|Machine halted|kmsan\.panic|kasan\.fault|scheduling while|Aiee|Oops|BUG!|[Kk]ernel stack overflow|trusty)/;
/** Follows from an oops in init, but not from a warning that came earlier. */
const KILLED_INIT = /^Kernel panic - not syncing: Attempted to kill/;
const ORDERLY_RESTART = /^(?:reboot: |kexec_core: Starting|Restarting system|Bye!)/;
const DUMP_OPENING = /^(?:CPU: ?\d+ (?:UID|PID)|Call [Tt]race:$|Backtrace:$)/;
const TRACE_OPENING = /^(?:Call [Tt]race:?|[Bb]acktrace:|<\/?(?:TASK|IRQ|NMI)>|[[(<]?(?:\.{3}|…|snip)[\])>]?)$/;

type OpenReport = RawReport & { strayLines: number; keptLines: number; hadSequel: boolean };

/** Whether a headline is part of the open report: the next frame of an inline chain, or the same event's next stage. */
function continuesReport(report: OpenReport, headline: Headline, text: string): boolean {
  if (KILLED_INIT.test(text)) return report.hadSequel;
  if ((CONSEQUENCE.test(text) && !report.kind.minor) || FRAGMENTS.includes(headline.kind)) return true;
  if (report.kind.minor && report.kind.sequel?.test(text)) return true;
  if (report.traceLines > 0) return headline.kind.minor === true;
  if (headline.kind.minor && !report.kind.minor && !report.kind.trace) return true;
  const last = report.lines.at(-1);
  const isChain = last?.body.includes("[inline]") || last?.body === "BUG: memory leak";
  if (headline.kind === report.kind && (isChain || (last?.cut && report.kind.headline.test(last.body)))) return true;
  // The kernel numbers its oopses, and one event has one.
  if (report.hadSequel && text.includes("[#")) return false;
  return report.lines.length <= LIMITS.sequelLines * 3 && (report.kind.sequel?.test(text) ?? false);
}

/** A name that a pager cut inside its compiler suffix is still whole. */
function withCutSuffixClosed(body: string): string {
  return /\w\.(?:[a-z]{1,9}(?:\.\d*)?)?$/.test(body.slice(-16)) ? `${body}+` : body;
}

/** A name alone is a frame under a trace's heading or another frame. Elsewhere it must not read as a word. */
function bareFrame(report: OpenReport, line: KernelLine, body: string, followsBlank: boolean): FrameLine | null {
  const code = line.cut || body.length > LIMITS.bareFrame || body.endsWith(":") ? null : readBareFrame(body);
  const above = report.lines.at(-1);
  if (!code || !above || code.role === "pc") return code;
  const standsOut = line.text !== body && body.includes("_");
  // Below a whole frame, a word in the first column is the rest of a line that was folded.
  if (above.code) return !followsBlank && (standsOut || !/[+:]/.test(above.body)) ? code : null;
  if (standsOut && report.traceLines === 0) return code;
  const opensTrace = TRACE_OPENING.test(above.body) || readSection(above.body) !== null;
  return opensTrace && (line.text !== body || body.includes("_") || builtInNoise(body)) ? code : null;
}

function endsReport(report: OpenReport, body: string): boolean {
  return END.test(body) || (report.traceLines > 0 && RULER.test(body) && SANITIZER.test(report.match.input));
}

/** A check that dumps the stack names the kernel right after its message. A trace that comes later is another's. */
function isProven({ kind, lines, traceLines }: OpenReport): boolean {
  if (kind === STACK_DUMP) return traceLines > 1;
  return traceLines > 0 && (FRAGMENTS.includes(kind) || lines.slice(1, 3).some(({ body }) => /[Tt]ainted/.test(body)));
}

/** Registers and frames above a dump are the rest of another one. */
function canHeadDump({ body }: ReportLine): boolean {
  return (
    !HARMLESS_DUMP.test(body) &&
    !STRUCTURE.test(body) &&
    !END.test(body) &&
    !body.startsWith("=====") &&
    !HEX_DUMP.test(body) &&
    !readFrameLine(body)
  );
}

/** How many lines in a row may look unrelated. A message that needs no trace does not wait long for one. */
function patienceFor({ kind, traceLines }: OpenReport): number {
  return traceLines === 0 && kind.trace && !kind.minor && !FRAGMENTS.includes(kind)
    ? LIMITS.sequelLines
    : LIMITS.strayLines;
}

function newReport(headline: Headline, line: ReportLine, preface: string[]): OpenReport {
  const { body } = line;
  const code = FRAGMENTS.includes(headline.kind) ? readFrameLine(body) : null;
  return {
    kind: headline.kind,
    match: headline.match,
    preface,
    lines: [{ ...line, code }],
    traceLines: 0,
    interrupted: false,
    strayLines: 0,
    keptLines: 1,
    hadSequel: body.includes("[#"),
  };
}

/** Follows a log line by line. Reports from different tasks may be open at once when lines carry their caller. */
class ReportSplitter {
  private readonly open = new Map<string | null, OpenReport>();
  private readonly prefaces = new Map<string | null, string[]>();
  /** Each caller's last line outside a report, which is the headline if a stack follows. */
  private readonly lastSaid = new Map<string | null, ReportLine>();
  private caller: string | null = null;
  private blankAbove = false;
  private crashed = false;
  private oopsed = false;
  /** After a panic every CPU may dump its stack. */
  private dying = false;
  /** A machine that boots at the start of a log has not rebooted unexpectedly. */
  private running = false;

  constructor(private readonly visit: (report: RawReport) => void) {}

  add(line: KernelLine): void {
    this.caller = line.caller ?? this.caller;
    const body = line.text.trimStart();
    const followsBlank = this.blankAbove;
    this.blankAbove = body === "";
    if (this.blankAbove) return;
    if (body[0] === "N" && body.startsWith("NMI backtrace for cpu")) this.joinStall();
    const report = this.open.get(this.caller);
    const isHexDump = report !== undefined && HEX_DUMP.test(body);
    const code =
      report && !isHexDump
        ? (readFrameLine(line.cut ? withCutSuffixClosed(body) : body) ?? bareFrame(report, line, body, followsBlank))
        : null;
    const reportLine = { text: line.text, number: line.number, cut: line.cut, body, code, isHexDump, followsBlank };
    if (report && (code || isHexDump)) {
      this.extend(report, reportLine);
      return;
    }
    const headline = readHeadline(body, line.cut);
    if (report && !headline && DUMP_OPENING.test(body)) this.partNotice(report, reportLine);
    else if (headline?.kind === UNEXPECTED_REBOOT) this.boot(headline, reportLine, line);
    else if (headline && !(report && continuesReport(report, headline, body))) this.start(headline, reportLine);
    else if (report) this.extend(report, reportLine);
    else this.watchForDump(reportLine);
    if (!headline) this.notePreface(body);
    if (line.uptime) this.running = !ORDERLY_RESTART.test(body);
  }

  finish(): void {
    for (const report of new Set(this.open.values())) this.close(report);
  }

  /** A system's own log loses the last words of an orderly shutdown too, so only a console's shows a reset. */
  private boot(headline: Headline, line: ReportLine, { filed }: KernelLine): void {
    if (this.running && !this.crashed && !filed) this.start(headline, line);
    this.running = false;
    this.dying = false;
  }

  /** A notice in the middle of a trace is another task's line, unless a dump of its own follows. */
  private partNotice(report: OpenReport, opening: ReportLine): void {
    const recent = report.traceLines > 0 ? report.lines.slice(-LIMITS.noticeLines) : [];
    for (const line of recent.slice(recent.findLastIndex(({ code }) => code) + 1)) {
      const headline = readHeadline(line.body, line.cut);
      if (headline?.kind.minor) this.start(headline, line);
    }
    this.extend(this.open.get(this.caller) ?? report, opening);
  }

  private watchForDump(line: ReportLine): void {
    const said = this.lastSaid.get(this.caller);
    if (this.lastSaid.size >= LIMITS.openReports) this.lastSaid.clear();
    this.lastSaid.set(this.caller, line);
    if (!said || this.dying || !DUMP_OPENING.test(line.body) || !canHeadDump(said)) return;
    const match = STACK_DUMP.headline.exec(said.body);
    if (match) this.start({ kind: STACK_DUMP, match }, said);
    const report = this.open.get(this.caller);
    if (report) this.extend(report, line);
  }

  /** In a stall one CPU prints the headline, and the stuck ones print their own stacks. */
  private joinStall(): void {
    const stall = [...this.open.values()].findLast((report) => report.match.input.includes("INFO: rcu_"));
    if (stall && !this.open.has(this.caller) && this.open.size < LIMITS.openReports) this.open.set(this.caller, stall);
  }

  private notePreface(body: string): void {
    const preface = this.prefaces.get(this.caller);
    if (preface && preface.length < LIMITS.prefaceLines && !END.test(body)) preface.push(body);
    else if (PREFACE.test(body) && this.prefaces.size < LIMITS.openReports) this.prefaces.set(this.caller, [body]);
    else if (preface) this.prefaces.delete(this.caller);
  }

  private start(headline: Headline, line: ReportLine): void {
    const { body } = line;
    this.lastSaid.delete(this.caller);
    this.dying ||= body.startsWith("Kernel panic");
    if (this.crashed && (CONSEQUENCE.test(body) || FRAGMENTS.includes(headline.kind))) return;
    if (this.oopsed && KILLED_INIT.test(body)) return;
    const report = newReport(headline, line, this.prefaces.get(this.caller) ?? []);
    this.prefaces.delete(this.caller);
    this.crashed ||= headline.kind.trace !== "proof" && !headline.kind.minor;
    const previous = this.open.get(this.caller);
    if (previous && headline.kind.trace && previous.lines.at(-1)?.code) {
      // A message that is whole in one line may land in the middle of another report's trace.
      this.close(report);
      return;
    }
    if (previous) {
      previous.interrupted = !headline.kind.minor;
      this.close(previous);
    }
    const [oldest] = this.open.values();
    if (oldest && this.open.size >= LIMITS.openReports) this.close(oldest);
    this.open.set(this.caller, report);
  }

  private extend(report: OpenReport, line: ReportLine): void {
    const { body, code } = line;
    const isProse = !code && !line.isHexDump;
    if (isProse && report.traceLines > 0 && CUT_HERE.test(body)) {
      this.close(report);
      return;
    }
    report.lines.push(line);
    this.dying ||= isProse && body.startsWith("Kernel panic");
    if (code?.role === "trace") report.traceLines++;
    if (isProse && body.includes("[#")) report.hadSequel = true;
    const ends = isProse && endsReport(report, body);
    const belongs = !isProse || ends || STRUCTURE.test(body);
    if (belongs || report.traceLines === 0) report.keptLines = report.lines.length;
    report.strayLines = belongs ? 0 : report.strayLines + 1;
    if (ends || report.strayLines > patienceFor(report) || report.lines.length >= LIMITS.reportLines)
      this.close(report);
  }

  private close(report: OpenReport): void {
    for (const [caller, open] of this.open) if (open === report) this.open.delete(caller);
    report.lines.length = report.keptLines;
    this.oopsed = report.hadSequel;
    if (report.kind.trace !== "proof" || isProven(report)) this.visit(report);
  }
}

/** Visits each report when it ends, which for interleaved ones is not the order in which they began. */
export function splitReports(text: string, visit: (report: RawReport) => void): void {
  const splitter = new ReportSplitter(visit);
  readKernelLines(text, (line) => splitter.add(line));
  splitter.finish();
}
