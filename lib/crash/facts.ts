import type { Crash, Stack } from "./crash";

export type Facts = Pick<
  Crash,
  "kernelVersion" | "architecture" | "taint" | "access" | "slabCache" | "locks" | "syscall"
>;

/** Told by each architecture's register dump, and failing that by its entry code. */
const ARCHITECTURES: [RegExp, string][] = [
  [/^RIP: |^RAX: /m, "x86_64"],
  [/^EIP[: ]|^EAX: /m, "x86"],
  [/^pstate ?: |^x29 ?: |^Mem abort info/m, "arm64"],
  [/^PC is at |^\[<\w{8}>\] \(\w+\) from |ISA ARM/m, "arm"],
  [/^(?:ERA|era): |^ESTAT: /m, "loongarch"],
  [/^epc {3}: |^BadVA : /m, "mips"],
  [/^s?epc ?: /m, "riscv"],
  [/^NIP[: ]|^\[c\w{15}\] \[c\w{15}\] /m, "powerpc"],
  [/^Krnl PSW/m, "s390"],
  [/entry_SYSCALL_64|__x64_sys_|arch\/x86\/|^<TASK>|ret_from_fork_asm/m, "x86_64"],
  [/el0t?_(?:64_sync|svc)|__arm64_sys_|arch\/arm64\//, "arm64"],
  [/ret_fast_syscall|arch\/arm\/|unwind_backtrace from/, "arm"],
  [/arch\/riscv\/|__riscv_sys_|do_trap_ecall_u/, "riscv"],
  [/arch\/powerpc\//, "powerpc"],
  [/arch\/s390\/|__s390x_sys_/, "s390"],
  [/arch\/mips\//, "mips"],
  [/arch\/loongarch\//, "loongarch"],
];

const RELEASE = "(\\d+\\.\\d+[\\w.+~-]{0,80}|syzkaller)";
const TAINT = "(?:Not tainted|Tainted: ([A-Z][A-Z ]{0,24}))";
const TAINT_THEN_RELEASE = new RegExp(`${TAINT} {0,4}\\(?${RELEASE}`);
const RELEASE_THEN_TAINT = new RegExp(`^${RELEASE} #\\S{1,40} (?:\\S{1,40} ){0,3}${TAINT}`, "m");

function readKernel(text: string): Pick<Facts, "kernelVersion" | "taint"> {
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
  for (const pattern of ACCESSES) {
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

const SYSCALL = /^(?:__(?:x64|ia32|x32|arm64|riscv|s390x?|se|do)_(?:compat_)?sys_|(?:compat_)?(?:SyS_|sys_))(\w+)$/;

function readSyscall(stack: Stack | undefined): string | null {
  const entry = stack?.frames.findLast((frame) => SYSCALL.test(frame.function));
  return (entry && SYSCALL.exec(entry.function)?.[1]) ?? null;
}

/** `lines` are the report's lines that are not frames of a trace, without indentation; `text` is all of them. */
export function readFacts(lines: string[], text: string, stacks: Stack[]): Facts {
  const prose = lines.join("\n");
  const architecture =
    ARCHITECTURES.find(([pattern]) => pattern.test(prose)) ?? ARCHITECTURES.find(([pattern]) => pattern.test(text));
  return {
    ...readKernel(prose),
    architecture: architecture?.[1] ?? null,
    access: readAccess(prose),
    slabCache: SLAB_CACHE.exec(prose)?.[1] ?? null,
    locks: readLocks(lines),
    syscall: readSyscall(stacks[0]),
  };
}
