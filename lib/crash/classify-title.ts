import { type AccessKind, type CrashType, impactOf } from "./crash-types";

export type TitleClass = { type: CrashType; impact: number; function: string | null };

/** The first match wins. Covers syzbot's titles of every vintage, and ours. */
const TYPE_BY_TITLE: [RegExp, CrashType][] = [
  [/^SYZFA|^go runtime error|build error|^panic:|^failed to |^can't ssh|^fatal error:/, "fuzzer-failure"],
  [/^lost connection|^no output from|^unexpected kernel reboot|^test machine/, "lost-machine"],
  [/^VFS: (?:Busy inodes|Close: file count)|^BUG: Dentry still in use/, "refcount"],
  [/^KMSAN: kernel-[\w-]*infoleak/, "info-leak"],
  [/^(?:KASAN|KFENCE): (?:double.free|invalid.free)/, "invalid-free"],
  [/^(?:KASAN|KFENCE|KMSAN): \S*use-after-|^WARNING: held lock freed/, "use-after-free"],
  [/^KMSAN/, "uninit-value"],
  [/^KCSAN/, "data-race"],
  [/^KASAN: null-ptr-deref|NULL pointer dereference/, "null-dereference"],
  [/^(?:KASAN|KFENCE|UBSAN): (?!shift)\S*out-of-bounds|bad usercopy|buffer overflow/, "out-of-bounds"],
  [/memory corruption|stack is corrupted|Bad page|Bad rss|overwritten|Object already free/, "memory-corruption"],
  [/^KASAN|^KFENCE/, "invalid-access"],
  [/^UBSAN/, "undefined-behaviour"],
  [/corrupted list/, "list-corruption"],
  [/refcount bug/, "refcount"],
  [/ODEBUG/, "object-debug"],
  [/stack guard page|corrupted stack end|stack overflow|double fault/, "stack-overflow"],
  [/unable to handle|^Unhandled fault/i, "page-fault"],
  [/^general protection fault|^stack segment fault/, "protection-fault"],
  [/^divide error|^invalid opcode|^Internal error|^int3|^Oops|^CFI|^SError/, "trap"],
  [/^kernel BUG|^ZFS (?:assertion|panic)/, "kernel-bug"],
  [/^possible deadlock|^inconsistent lock state|locking dependency|recursive locking/, "deadlock"],
  [/sleeping function called|scheduling while atomic|Invalid wait context/, "atomic-sleep"],
  [/suspicious RCU usage/, "rcu-usage"],
  [/rcu detected (?:expedited )?stall|^INFO: rcu_\w+ .*stall/, "rcu-stall"],
  [/^INFO: task (?:hung|can't die)|hung_task/, "hung-task"],
  [/lockup/i, "lockup"],
  [/^(?:BUG|WARNING|INFO): .*(?:lock|LOCK|non-static key|not been registered)/, "locking"],
  [/in preemptible/, "locking"],
  [/^(?:BUG: )?memory leak/, "memory-leak"],
  [/^unregister_netdevice|^ref_tracker/, "reference-leak"],
  [/^page allocation |^vmalloc failure|^out of memory/, "out-of-memory"],
  [/^WARNING|^stack dump|nobody cared/, "warning"],
  [/^kernel panic|^PANIC/, "panic"],
  [/^Rust panic|^attempt to |^called `|^index out of bounds|^assertion /, "rust-panic"],
  [/^BUG/, "kernel-bug"],
];

const BLAMED_FUNCTION = / in (<.+>(?:::\w+)+|[A-Za-z_][\w:]*)(?: ?\/ ?\w+| at addr \w+)?$/;

function accessOf(title: string): AccessKind | null {
  return /\b[Ww]rite\b/.test(title) ? "write" : null;
}

function bareTitle(title: string): string {
  return title
    .slice(0, 500)
    .trim()
    .replace(/ \(\d+\)$/, "")
    .replace(/^\S+ (?:boot|test) error: /, "");
}

/** What a title alone tells. Takes syzbot's " (2)" and "upstream boot error: " decorations too. */
export function classifyTitle(title: string): TitleClass {
  const bare = bareTitle(title);
  const blamed = BLAMED_FUNCTION.exec(bare);
  const name = blamed?.[1];
  // A function's name may hold any of the words that tell the type.
  const symptom = blamed ? bare.slice(0, blamed.index) : bare;
  const type =
    TYPE_BY_TITLE.find(([pattern]) => pattern.test(symptom))?.[1] ?? (name?.includes("::") ? "rust-panic" : "other");
  return { type, impact: impactOf(type, accessOf(symptom)), function: name && name !== "corrupted" ? name : null };
}

/** One bug shows as any of these, depending on the sanitizer and on what the bad pointer happens to hit. */
const SHARED_TITLES: [RegExp, string][] = [
  [
    /^(?:KASAN|KFENCE): (?!invalid.free|double.free)|^general protection fault|^stack segment fault|^(?:BUG: u|U)nable to handle kernel|^Unhandled fault|^KMSAN: use-after-free/,
    "bad-access in",
  ],
  [/^(?:KASAN|KFENCE): (?:invalid|double).free/, "invalid-free in"],
  [/^INFO: rcu detected stall|^BUG: (?:soft|hard) lockup/, "stall in"],
  [/^INFO: task (?:hung|can't die)/, "hang in"],
  [/^BUG: stack guard page|^kernel panic: corrupted stack end|^kernel stack overflow/, "stack-overflow in"],
];

/** Titles that a crash shares with other symptoms of the same bug. None unless the title names a function. */
export function alternativeTitles(title: string): string[] {
  const bare = bareTitle(title);
  const shared = SHARED_TITLES.find(([pattern]) => pattern.test(bare))?.[1];
  const name = shared && BLAMED_FUNCTION.exec(bare)?.[1];
  return name && name !== "corrupted" ? [`${shared} ${name}`] : [];
}
