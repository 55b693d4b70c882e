import type { Crash, Stack } from "./crash";
import type { ReportLine } from "./split-reports";
import { syscallOf } from "./syscall-name";

export type Facts = Pick<
  Crash,
  "kernelVersion" | "architecture" | "taint" | "access" | "slabCache" | "locks" | "syscall"
>;

/** Each architecture labels the program counter in its own way. */
const ARCHITECTURE_BY_REGISTER: [RegExp, string][] = [
  [/^RIP/, "x86_64"],
  [/^EIP/, "x86"],
  [/^pc : (?!\[)/, "arm64"],
  [/^PC is at /, "arm"],
  [/^(?:ERA|era)/, "loongarch"],
  [/^epc {3}: /, "mips"],
  [/^epc ?: /, "riscv"],
  [/^NIP/, "powerpc"],
  [/^Krnl PSW/, "s390"],
];

/** For reports without registers: entry code that only one architecture has, by function or by folder. */
const ARCHITECTURE_BY_FRAME: [RegExp, string][] = [
  [/^(?:entry_SYS|__x64_sys_|do_syscall_64|ret_from_fork_asm|asm_(?:exc|sysvec)_|arch\/x86\/)/, "x86_64"],
  [/^(?:el0t?_|el1h_|__arm64_sys_|arch\/arm64\/)/, "arm64"],
  [/^(?:ret_fast_syscall|unwind_backtrace|arch\/arm\/)/, "arm"],
  [/^(?:__riscv_sys_|do_trap_ecall_u|arch\/riscv\/)/, "riscv"],
  [/^(?:system_call_(?:common|exception|vectored)|ret_from_kernel_thread|arch\/powerpc\/)/, "powerpc"],
  [/^(?:__s390x_sys_|arch\/s390\/)/, "s390"],
  [/^arch\/mips\//, "mips"],
  [/^arch\/loongarch\//, "loongarch"],
];

function readArchitecture(lines: ReportLine[], stacks: Stack[]): string | null {
  const register = lines.find(({ code }) => code?.role === "pc")?.body ?? "";
  const byRegister = ARCHITECTURE_BY_REGISTER.find(([pattern]) => pattern.test(register));
  if (byRegister) return byRegister[1];
  for (const frame of stacks[0]?.frames.toReversed() ?? []) {
    const sign = frame.file?.startsWith("arch/") ? frame.file : frame.function;
    const byFrame = ARCHITECTURE_BY_FRAME.find(([pattern]) => pattern.test(sign));
    if (byFrame) return byFrame[1];
  }
  return lines.some(({ body }) => body === "<TASK>") ? "x86_64" : null;
}

const RELEASE = "(\\d+\\.\\d+[\\w.+~-]{0,80}|syzkaller)";
const TAINT = "(?:Not tainted|Tainted: ([A-Z][A-Z ]{0,24}))";
const TAINT_THEN_RELEASE = new RegExp(`${TAINT} {0,4}\\(?${RELEASE}`);
const RELEASE_THEN_TAINT = new RegExp(`^${RELEASE} #\\S{1,40} (?:\\S{1,40} ){0,3}${TAINT}`, "m");

function readKernel(prose: string[]): Pick<Facts, "kernelVersion" | "taint"> {
  const text = prose.filter((line) => line.includes("ainted")).join("\n");
  const [, flagsBefore, releaseAfter] = TAINT_THEN_RELEASE.exec(text) ?? [];
  const [, releaseBefore, flagsAfter] = releaseAfter ? [] : (RELEASE_THEN_TAINT.exec(text) ?? []);
  const release = releaseAfter ?? releaseBefore;
  // "G" only says that no proprietary module is loaded.
  const taint = (flagsBefore ?? flagsAfter)?.replace(/[G ]/g, "");
  // Newer syzbot kernels hide their release.
  return { kernelVersion: release && release !== "syzkaller" ? release : null, taint: taint || null };
}

const ACCESSES = [
  /^(Read|Write) (?:of size (\d+)|at addr)/m,
  /^(read|write|read-write)(?: \([a-z, ]+\))? to \w+ of (\d+) bytes/m,
  /with (read|write)(?: \([a-z, ]+\))? to \w+ of (\d+) bytes/,
  /^BUG: KFENCE: [a-z-]+ (read|write)/m,
  /^#PF: \w+ (read|write) access/m,
  /^Unable to handle kernel (read|write) | when (read|write)$|(?:dereference|access) on (read|write) at/m,
];

function readAccess(text: string): Facts["access"] {
  if (/^BUG: K(?:ASAN|FENCE): (?:double-free|invalid.free)/.test(text)) return { kind: "free", size: null };
  for (const pattern of /[Rr]ead|[Ww]rite/.test(text) ? ACCESSES : []) {
    const [word, size] = pattern.exec(text)?.slice(1).filter(Boolean) ?? [];
    if (word)
      return { kind: /write/i.test(word) ? "write" : "read", size: size && size.length < 10 ? Number(size) : null };
  }
  const isWrite = /\bWnR = ([01])/.exec(text)?.[1];
  return isWrite ? { kind: isWrite === "1" ? "write" : "read", size: null } : null;
}

const SLAB_CACHE = /(?:belongs to the cache |, cache=|, in cache |SL[AU]B object '|^BUG (?=\S+ \())([\w.:/-]{1,64})/m;
const LOCK = /\((\S.{0,120}?)\)\{[-+.?]{4,6}\}/;
const MOST_LOCKS = 16;

/** The locks that the report is about or that the crashing task held, not those of every task in the system. */
function readLocks(lines: string[]): string[] {
  const locks = new Set<string>();
  for (const line of lines) {
    if (line.startsWith("Showing all locks") || locks.size === MOST_LOCKS) break;
    const lock = line.includes("){") ? LOCK.exec(line.slice(0, 200))?.[1] : undefined;
    if (lock) locks.add(lock);
  }
  return [...locks];
}

function readSyscall(stack: Stack | undefined): string | null {
  const entry = stack?.frames.findLast((frame) => syscallOf(frame.function));
  return entry ? syscallOf(entry.function) : null;
}

/** `prose` is the report without its frames, hex dumps and indentation. */
export function readFacts(lines: ReportLine[], prose: string[], stacks: Stack[]): Facts {
  const text = prose.join("\n");
  const { kernelVersion, taint } = readKernel(prose);
  return {
    kernelVersion,
    architecture: readArchitecture(lines, stacks),
    taint,
    access: readAccess(text),
    slabCache: SLAB_CACHE.exec(text)?.[1] ?? null,
    locks: text.includes("){") ? readLocks(prose) : [],
    syscall: readSyscall(stacks[0]),
  };
}
