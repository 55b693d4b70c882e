/** Words that open a line of a crash report, and appear nowhere else in one. */
export const HEADINGS = [
  "-{4,12}\\[ cut here",
  "---\\[ end ",
  "8<--- cut here",
  "(?:watchdog: |rcu: )?(?:BUG|WARNING|INFO): ",
  "UBSAN: ",
  "Oops[: ]",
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
  "(?:pc|lr|sp|epc) : ",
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
