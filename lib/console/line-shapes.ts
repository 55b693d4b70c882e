/** Words that open a line of a crash report, and appear nowhere else in one. */
export const HEADINGS = [
  "-{4,12}\\[ cut here",
  "---\\[ end ",
  "8<--- cut here",
  "(?:watchdog: |rcu: )?(?:BUG|WARNING|INFO): ",
  "UBSAN: ",
  "Oops[: []",
  "Internal error: ",
  "Unable to handle kernel",
  "general protection fault",
  "kernel BUG at",
  "Kernel panic - ",
  "rust_kernel: ",
  "#PF: ",
  "CPU: \\d+ (?:UID|PID)",
  "Hardware name: ",
  "Workqueue: ",
  "Modules linked in:",
  "(?:RIP|RSP|RAX|EIP|Code): ",
  "\\b(?:pc|lr|sp|epc|ra|ERA) {0,4}: ",
  "(?:PC|LR) is at ",
  "Call [Tt]race:",
  "</?(?:TASK|IRQ|NMI)>",
  "(?:Read|Write) of size ",
  "(?:Allocated|Freed) by task",
  "(?:Second to l|L)ast potentially related",
  "The buggy address ",
  "Memory state around",
  "page last (?:allocated|free)",
  "Uninit was ",
  "-> #\\d",
  "stack backtrace:",
  "NMI backtrace for",
  "Showing all locks",
  "(?:hard|soft)irqs last ",
  "(?:read|write|read-write)(?: \\(marked\\))? to 0x",
  "backtrace(?: \\(crc \\w+\\))?:",
  "unreferenced object ",
  "other info that might",
  "but task is already",
  "Local variable ",
  "\\.\\.\\. which became ",
  "\\{[\\w-]{1,20}\\} state was ",
  "Preemption disabled at",
  "irq event stamp",
  "Krnl PSW",
  "\\b(?:NIP|LR) \\[",
  "Last Breaking-Event",
].join("|");

/** A frame as the kernel or a symbolizer prints it, up to the point where it is beyond doubt. */
export const FRAME_START =
  "[A-Za-z_][\\w.$]{0,511}(?:\\+0x[\\da-f]{1,8}/| \\S{1,200}:\\d{1,7} \\[inline\\]| \\(\\S{1,200}:\\d)";

const HEADING = new RegExp(`^\\s{0,40}(?:${HEADINGS}|={20})`);
const FRAME = new RegExp(`^\\s{0,40}(?:\\? |\\(?\\[<?[\\da-f]{8}|${FRAME_START})`);
const LABEL = /^[A-Z][A-Z\d]{1,4}: /;

export function isHeading(text: string): boolean {
  return HEADING.test(text);
}

/** Whether a line that no logger's prefix vouches for can stand by itself. */
export function canStartLine(text: string): boolean {
  return text === "" || HEADING.test(text) || FRAME.test(text) || LABEL.test(text);
}

/** Counted repeats run far slower than `+`, so the line's length is what bounds these. */
const LONGEST_PRISTINE = 256;
const SYMBOL = String.raw`[\w.]+(?:\+0x[\da-f]+/0x[\da-f]+(?: [\w./-]+:\d+)?| [\w./-]+:\d+ \[inline\])`;
const PRISTINE = new RegExp(
  `^(?:${[
    String.raw`(?: +(?:\[<[\da-f]+>\] )?|RIP: 0010:)${SYMBOL}`,
    String.raw` ?</?(?:TASK|IRQ)>|={20,}|Call [Tt]race:|-{12}\[ cut here \]-{12}|---\[ end trace [\da-f]{16} \]---|RIP: 0033:0x[\da-f]+`,
    String.raw`x\d[\d ]: [\da-f]{16}(?: x\d[\d ]: [\da-f]{16})+|[RCD][A-Z\d]{2}: [\da-f]{16}(?: ?[RCD][A-Z\d]{2}: [\da-f]{16})+`,
    String.raw`FS: +[\da-f() GSknl:]+[\da-f]|CS: +[\da-f DESCR:]+[\da-f]|RSP: [\da-f:]+ EFLAGS: [\da-f]+(?: ORIG_RAX: [\da-f]+)?`,
    String.raw`(?:Code|[ >]?[\da-f]{16}|raw):[\da-f <>]+[\da-f]| +[\da-f]{1,3}:\t[\da-f ]+\t[a-z]+ +[-\w%$,()]+`,
    String.raw` #\d+: +(?:[\da-f]+ )?\([\w&>.()#/[\]-]+\)\{[-+.?]+\}(?:-\{\d:\d\})?, at: ${SYMBOL}`,
    String.raw`WARNING: CPU: \d+ PID: \d+ at [\w./-]+:\d+ ${SYMBOL}|BUG: K[A-Z]+: [a-z-]+ in ${SYMBOL}`,
    String.raw`CPU: \d+ (?:UID: \d+ )?PID: \d+ Comm: [\w./:-]+ Not tainted \d[\w.-]+ #\d+(?: PREEMPT\([a-z]+\))?`,
    String.raw`(?:Read|Write) of size \d+ at addr [\da-f]+ by task [\w./:-]+/\d+|(?:Allocated|Freed) by task \d+:`,
    String.raw`\d+ locks? held by [\w./:-]+/\d+:|WARNING: [\w./-]+:\d+ at ${SYMBOL}, CPU#\d+: [\w./:-]+/\d+`,
  ].join("|")})$`,
);

/** Whole frames, held locks, rulers and hex dumps with nothing to undo. They are most of any report, so they skip every other test. */
export function isPristine(line: string): boolean {
  return line.length <= LONGEST_PRISTINE && PRISTINE.test(line);
}

/** Signs of a quote, prefix, stamp, escape or lost newline. Wider than needed: it only chooses the careful path. */
const MAY_START_DRESSED = /^\s*(?:[^\sA-Za-z]|kern|user|daemon|syslog|auth|Mess|Broad|dmesg|lines|[A-Z_]+=|.\/)/;
const MAY_BE_DRESSED =
  /["\\{}*`]|#01|<\/?[a-z]|\d[:.]\d\d[:.\d]\d|kernel[:[]|[-c+];|\+0x|Call [Tt]|PC is|Uninit w|unreferenced/;

export function isBare(line: string): boolean {
  return line.length < 200 && !MAY_START_DRESSED.test(line) && !MAY_BE_DRESSED.test(line);
}
