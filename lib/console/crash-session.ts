import { INNER_NEWLINE } from "./line-order";
import { stripQuote } from "./prefixes";

const TASK = /^PID: (\d{1,8}) +TASK: [\da-f]{8,16} +CPU: (\d{1,5}) +COMMAND: "(.{0,40})"/;
const FRAME = /^#\d{1,4} +\[ ?[\da-f]{1,16}\] +([\w.$]{1,512}) at [\da-f]{1,16}( \[[\w-]{1,56}\])?/;
/** Where an exception came: x86, then arm64 and PowerPC. The offset is decimal. */
const EXCEPTION = /^(?:\[exception [RE]IP: |PC: [\da-f]{16} +\[|\[NIP +: )([A-Za-z_][\w.$]{0,511})[+\]]/;
const RELEASE = /RELEASE: (\d\S{1,80})/;
const PANIC = /\bPANIC: "(?:\[ *[\d.]{1,20}\] )?(.{0,300})".*/;

/** Rewrites what crash(8)'s `sys` and `bt` print as the kernel would have printed it. Lines keep their numbers. */
export function withBacktracesAsDumps(text: string): string {
  if (!text.includes('COMMAND: "')) return text;
  const release = RELEASE.exec(text)?.[1] ?? "";
  // `bt` alone shows the task that crashed first, but not what the kernel said.
  let headline: string | undefined = PANIC.exec(text)?.[1] || "The task that crash(8) shows first";
  let state: "outside" | "above the exception" | "below the exception" = "outside";
  const rewrite = (raw: string): string => {
    const line = stripQuote(raw).trimStart();
    const [, pid, cpu, command] = TASK.exec(line) ?? [];
    if (pid) {
      const lines = [headline ?? line, `CPU: ${cpu} PID: ${pid} Comm: ${command} Not tainted ${release}`];
      headline = undefined;
      state = "above the exception";
      return lines.join(INNER_NEWLINE);
    }
    if (PANIC.test(line)) return "";
    if (state === "outside") return raw;
    const [, name, module = ""] = FRAME.exec(line) ?? [];
    if (name) return ` ${name}+0x0/0x0${module}`;
    const faulted = EXCEPTION.exec(line)?.[1];
    if (!faulted) return raw;
    // Registers before the heading put aside the frames above them, which only wrote the dump.
    const heading = state === "above the exception" ? `${INNER_NEWLINE}Call Trace:` : "";
    state = "below the exception";
    return `RIP: 0010:${faulted}+0x0/0x0${heading}`;
  };
  return text.replace(/^.+$/gm, rewrite);
}
