import { type KernelLine, readKernelLines } from "@/lib/console/kernel-lines";
import { type FrameLine, readFrameLine } from "./frame-line";
import { FRAGMENTS, type Headline, readHeadline, UNEXPECTED_REBOOT } from "./kinds";

export type ReportLine = KernelLine & { body: string; code: FrameLine | null };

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

const LIMITS = { reportLines: 3000, prefaceLines: 4, openReports: 64, strayLines: 100, sequelLines: 12 };

const PREFACE =
  /^(?:-+\[ cut here|8<--- cut|list_\w+ (?:corruption|double)|usercopy: |skbuff: skb_|assertion failed|page dumped because|kobject_add_internal|(?:\w+: )?detected buffer overflow)/;
const CUT_HERE = /cut here/;
const END = /^(?:---\[ end |Kernel Offset: |Rebooting in )/;
const RULER = /^={40,}$/;
const SANITIZER = /^(?:BUG: K[A-Z]+|UBSAN)/;
/** Lines that surely belong to a report, though they name no code. The text ends at the last of these. */
const STRUCTURE =
  /^(?:<\/|(?:[A-Z][A-Z\d]{1,3}|Code|Hardware name|Workqueue|Modules linked in|Tainted|#\d+): |>?[\da-f]{4,16}: |Memory state|The buggy|Call [Tt]race|Kernel panic|\^$)|, at: |lock.{0,20} held|\[#\d+\]/;
/** Panics that only follow from the crash before them. */
const CONSEQUENCE =
  /^Kernel panic - not syncing: (?:.{0,20}panic_on_|Fatal exception|hung_task|softlockup|Hard LOCKUP|RCU Stall|Attempted to kill|Machine halted|kmsan\.panic|kasan\.fault|scheduling while|Aiee|Oops|BUG!|kernel stack overflow|trusty)/;
/** A machine that boots at the start of a log has not rebooted unexpectedly. */
const SIGN_OF_LIFE = /^(?:EFER = |executing program|Linux version )|syz/;
const ORDERLY_RESTART = /^reboot: /;

type OpenReport = RawReport & { strayLines: number; keptLines: number; hadSequel: boolean };

/** Whether a headline is part of the open report: the next frame of an inline chain, or the same event's next stage. */
function continuesReport(report: OpenReport, headline: Headline, text: string): boolean {
  if (CONSEQUENCE.test(text) || FRAGMENTS.includes(headline.kind)) return true;
  if (report.traceLines > 0) return false;
  const last = report.lines.at(-1)?.body ?? "";
  if (headline.kind === report.kind && (last.includes("[inline]") || last === "BUG: memory leak")) return true;
  // The kernel numbers its oopses, and one event has one.
  if (report.hadSequel && text.includes("[#")) return false;
  return report.lines.length <= LIMITS.sequelLines * 3 && (report.kind.sequel?.test(text) ?? false);
}

function newReport(headline: Headline, line: KernelLine, body: string, preface: string[]): OpenReport {
  const code = FRAGMENTS.includes(headline.kind) ? readFrameLine(body) : null;
  return {
    kind: headline.kind,
    match: headline.match,
    preface,
    lines: [{ text: line.text, number: line.number, caller: line.caller, cut: line.cut, body, code }],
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
  private caller: string | null = null;
  private crashed = false;
  private running = false;

  constructor(private readonly visit: (report: RawReport) => void) {}

  add(line: KernelLine): void {
    this.caller = line.caller ?? this.caller;
    const body = line.text.trimStart();
    if (body.startsWith("NMI backtrace for cpu")) this.joinStall();
    const report = this.open.get(this.caller);
    const headline = readHeadline(body);
    if (headline && !(report && continuesReport(report, headline, body))) this.start(headline, line, body);
    else if (report) this.extend(report, line, body);
    if (!headline) this.notePreface(body);
  }

  finish(): void {
    for (const report of new Set(this.open.values())) this.close(report);
  }

  /** In a stall one CPU prints the headline, and the stuck ones print their own stacks. */
  private joinStall(): void {
    const stall = [...this.open.values()].findLast((report) => report.match.input.includes("INFO: rcu_"));
    if (stall && !this.open.has(this.caller) && this.open.size < LIMITS.openReports) this.open.set(this.caller, stall);
  }

  private notePreface(body: string): void {
    if (!this.running && SIGN_OF_LIFE.test(body)) this.running = true;
    if (ORDERLY_RESTART.test(body)) this.running = false;
    const preface = this.prefaces.get(this.caller);
    if (preface && preface.length < LIMITS.prefaceLines && !END.test(body)) preface.push(body);
    else if (PREFACE.test(body) && this.prefaces.size < LIMITS.openReports) this.prefaces.set(this.caller, [body]);
    else if (preface) this.prefaces.delete(this.caller);
  }

  private start(headline: Headline, line: KernelLine, body: string): void {
    if (headline.kind === UNEXPECTED_REBOOT && (this.crashed || !this.running)) return;
    if (this.crashed && (CONSEQUENCE.test(body) || FRAGMENTS.includes(headline.kind))) return;
    const report = newReport(headline, line, body, this.prefaces.get(this.caller) ?? []);
    this.prefaces.delete(this.caller);
    this.crashed ||= headline.kind.trace !== "proof";
    const previous = this.open.get(this.caller);
    if (previous && headline.kind.trace && previous.lines.at(-1)?.code) {
      // A message that is whole in one line may land in the middle of another report's trace.
      this.close(report);
      return;
    }
    if (previous) {
      previous.interrupted = true;
      this.close(previous);
    }
    const [oldest] = this.open.values();
    if (oldest && this.open.size >= LIMITS.openReports) this.close(oldest);
    this.open.set(this.caller, report);
  }

  private extend(report: OpenReport, { text, number, caller, cut }: KernelLine, body: string): void {
    if (report.traceLines > 0 && CUT_HERE.test(body)) {
      this.close(report);
      return;
    }
    const code = readFrameLine(body);
    report.lines.push({ text, number, caller, cut, body, code });
    if (code?.role === "trace") report.traceLines++;
    else if (!code && body.includes("[#")) report.hadSequel = true;
    const ends =
      !code && (END.test(body) || (report.traceLines > 0 && RULER.test(body) && SANITIZER.test(report.match.input)));
    const belongs = code || ends || STRUCTURE.test(body);
    if (belongs || report.traceLines === 0) report.keptLines = report.lines.length;
    report.strayLines = belongs ? 0 : report.strayLines + 1;
    const patience =
      report.kind.trace && !FRAGMENTS.includes(report.kind) && report.traceLines === 0
        ? LIMITS.sequelLines
        : LIMITS.strayLines;
    if (ends || report.strayLines > patience || report.lines.length >= LIMITS.reportLines) this.close(report);
  }

  private close(report: OpenReport): void {
    for (const [caller, open] of this.open) if (open === report) this.open.delete(caller);
    report.lines.length = report.keptLines;
    if (report.kind.trace !== "proof" || report.traceLines > 0) this.visit(report);
  }
}

/** Visits each report when it ends, which for interleaved ones is not the order in which they began. */
export function splitReports(text: string, visit: (report: RawReport) => void): void {
  const splitter = new ReportSplitter(visit);
  readKernelLines(text, (line) => splitter.add(line));
  splitter.finish();
}
