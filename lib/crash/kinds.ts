import { DIE_LINE, type Kind } from "./kind";
import { HANGS, LOCKING } from "./kinds-of-locking";
import { NOTICES } from "./kinds-of-notice";

const NULL_DEREFERENCE = "BUG: unable to handle kernel NULL pointer dereference in {function}";
const BAD_PAGING = "BUG: unable to handle kernel paging request in {function}";

const SANITIZERS: Kind[] = [
  {
    headline: /^BUG: KASAN: (?:double-free or invalid-free|double-free|invalid-free)/,
    title: "KASAN: invalid-free in {function}",
  },
  { headline: /^BUG: KASAN: ([a-z-]+)/, title: "KASAN: $1 {access} in {function}" },
  { headline: /^BUG: KMSAN: use of unini?tialized memory/, title: "KMSAN: uninit-value in {function}" },
  { headline: /^BUG: KMSAN: ([a-z-]+)/, title: "KMSAN: $1 in {function}", noise: "a cipher that only passes data on" },
  { headline: /^BUG: KCSAN: (data-race|assert: race) in (\S+ \/ \S+)/, title: "KCSAN: $1 in $2", blame: "headline" },
  { headline: /^BUG: KCSAN: (data-race|assert: race)/, title: "KCSAN: $1 in {function}", blame: "headline" },
  { headline: /^BUG: KFENCE: ([a-z-]+ [a-z]+)/, title: "KFENCE: $1 in {function}" },
  { headline: /^UBSAN: Undefined behaviour/, title: "UBSAN: undefined-behaviour in {function}" },
  { headline: /^UBSAN: ([a-z_ -]+?) in /, title: "UBSAN: $1 in {function}" },
  { headline: /^Internal error: UBSAN: ([a-z ]+)/, title: "UBSAN: $1 in {function}" },
  {
    headline: /^BUG: memory leak$|^(?:kmemleak: )?unreferenced object 0x/,
    title: "memory leak in {function}",
    blame: "first-stack",
    noise: "a generic constructor",
  },
];

const FAULTS: Kind[] = [
  {
    headline: /^(?:BUG: )?(?:[Uu]nable to handle )?[Kk]ernel NULL pointer dereference/,
    title: NULL_DEREFERENCE,
    sequel: DIE_LINE,
  },
  {
    headline:
      /^(?:BUG: |CPU \d+ )?[Uu]nable to handle (?:page fault|kernel (?:paging request|pointer dereference|data access|instruction fetch))/,
    title: BAD_PAGING,
    sequel: DIE_LINE,
  },
  {
    headline: /^Unable to handle kernel access to user memory/,
    title: "BUG: unable to handle kernel access to user memory in {function}",
    sequel: DIE_LINE,
  },
  {
    headline: /^(Unable to handle kernel [a-z -]+) at virtual address /,
    title: "$1 in {function}",
    syzbotTitle: "$1 at virtual address ADDR",
    sequel: DIE_LINE,
  },
  { headline: /^BUG: unable to handle kernel/, title: BAD_PAGING, sequel: DIE_LINE },
  { headline: /^Unhandled (?:fault|prefetch abort): /, title: "Unhandled fault in {function}", sequel: DIE_LINE },
  {
    headline: /^BUG: (?:\w+ )?stack guard page was hit/,
    title: "BUG: stack guard page was hit in {function}",
    blame: "stall",
    sequel: DIE_LINE,
  },
  {
    headline:
      /^Insufficient stack space to handle exception|^Kernel stack overflow|^do_IRQ: stack overflow|^Kernel panic - not syncing: [Kk]ernel stack overflow/,
    title: "kernel stack overflow{ in function}",
    syzbotTitle: "kernel panic: kernel stack overflow",
    blame: "stall",
    sequel: DIE_LINE,
  },
  {
    headline: /^SError Interrupt on CPU|^Kernel panic - not syncing: Asynchronous SError/,
    title: "SError interrupt in {function}",
    syzbotTitle: "kernel panic: Asynchronous SError Interrupt",
    sequel: /Asynchronous SError/,
  },
  { headline: /^(?:traps: )?PANIC: double fault/, title: "PANIC: double fault in {function}", sequel: /double fault/ },
  { headline: /^(?:Oops: )?general protection fault(?:[:,]| for)/, title: "general protection fault in {function}" },
  { headline: /^(?:Oops: )?stack segment: /, title: "stack segment fault in {function}" },
  { headline: /^(?:Oops: )?divide[ _]error: /, title: "divide error in {function}" },
  { headline: /^(?:Oops: )?(invalid opcode|int3|bounds|overflow|alignment check): \w+ \[#/, title: "$1 in {function}" },
  { headline: /^CFI failure at /, title: "CFI failure in {function}", sequel: DIE_LINE },
  { headline: /^(?:Internal error: Oops|Oops(?:: Oops)?): (?:[\da-f]+ |Kernel access)|^Oops ?\[#/, title: BAD_PAGING },
  { headline: /^Internal error: .*\[#\d+\]/, title: "Internal error in {function}" },
  { headline: /^Oops(?:: | - )([A-Za-z -]{3,60}?)(?:[:,(]| ?\[#)/, title: "Oops: $1 in {function}" },
  { headline: /^([A-Za-z][A-Za-z -]{3,60}?)(?:: [\da-f]{4} ilc:\d )?\[#\d+\]/, title: "Oops: $1 in {function}" },
];

const ASSERTIONS: Kind[] = [
  {
    headline: /^(?:rust_kernel: )?panicked at \S+:\d+/,
    title: "{message} in {function}",
    sequel: /^[Kk]ernel BUG|\[#\d+\]/,
  },
  {
    headline: /^(?:[Kk]ernel BUG(?: at | \[#)|BUG: failure at |Kernel bug detected|(?:Internal error: )?Oops - BUG)/,
    title: "kernel BUG in {function}",
    sequel: DIE_LINE,
    variants: [
      [/list_debug\.c|__list_\w+_valid/, "BUG: corrupted list in {function}"],
      [/mm\/usercopy\.c/, "BUG: bad usercopy in {function}"],
    ],
  },
  {
    headline: /^WARNING: (?:CPU: \d+ PID: \d+ at|at \S+:\d+|(?:\[.{1,400}\] )?\S+:\d+ at )/,
    title: "WARNING in {function}",
    variants: [
      [/locking\/lockdep\.c/, "WARNING: locking bug in {function}", "a lock's wrapper"],
      [/lib\/refcount\.c/, "WARNING: refcount bug in {function}"],
      [/lib\/debugobjects\.c/, "WARNING: ODEBUG bug in {function}"],
      [/mm\/usercopy\.c/, "WARNING: bad usercopy in {function}"],
      [/kernel\/cfi\.c/, "CFI failure in {function}"],
      [/lib\/kobject\.c/, "WARNING: kobject bug in {function}"],
      [/ proc_register\b/, "WARNING: proc registration bug in {function}"],
      [/ kmalloc_slab|mm\/util\.c\S* _*kvmalloc| vmalloc_fix_flags/, "WARNING: kmalloc bug in {function}"],
      [/ __vmalloc_node_range/, "WARNING: zero-size vmalloc in {function}"],
      [/ usb_submit_urb\b/, "WARNING in {function}/usb_submit_urb"],
    ],
  },
  {
    headline: /^BUG: Dentry .{0,300} still in use/,
    title: "BUG: Dentry still in use in unmount",
    sequel: /fs\/dcache\.c/,
  },
  { headline: /^BUG: Bad page (state|map|cache)/, title: "BUG: Bad page $1 in {function}", blame: "first-stack" },
  { headline: /^PANIC at \S+:\d+:/, title: "ZFS assertion in {function}" },
  { headline: /^PANIC: (?:zfs: |\S{1,60}: blkptr at )/, title: "ZFS panic in {function}" },
  { headline: /^BUG: Bad rss-counter state/, title: "BUG: Bad rss-counter state", trace: "optional" },
  {
    headline: /^BUG \S+ \([^)]{1,40}\): (?!kasan)([A-Za-z -]{3,60})/,
    title: "BUG: $1 in {function}",
    sequel: /mm\/slub\.c/,
  },
  {
    headline: /^VFS: Busy inodes after unmount/,
    title: "VFS: Busy inodes after unmount (use-after-free)",
    trace: "optional",
    sequel: /fs\/super\.c|\[#\d+\]/,
  },
  {
    headline: /^VFS: Close: file count is 0/,
    title: "VFS: Close: file count is zero (use-after-free)",
    trace: "optional",
    sequel: /fs\/open\.c|\[#\d+\]/,
  },
  {
    headline: /^WARNING: kernel stack (regs|frame pointer) at .{0,200} has (bad (?:'bp' )?value)/,
    title: "WARNING: kernel stack $1 has $2",
    blame: "none",
    trace: "optional",
  },
];

const PANICS: Kind[] = [
  {
    headline: /^Kernel panic - not syncing: stack-protector/,
    title: "kernel panic: stack is corrupted in {function}",
    blame: "headline",
    trace: "optional",
  },
  {
    headline: /^Kernel panic - not syncing: corrupted stack end/,
    title: "kernel panic: corrupted stack end in {function}",
    blame: "stall",
  },
  {
    headline:
      /^Kernel panic - not syncing: (Attempted to kill init!|Fatal exception|panic_on_warn set|Couldn't open N_TTY ldisc)/,
    title: "kernel panic: $1",
  },
  { headline: /^Kernel panic - not syncing: CFI failure/, title: "CFI failure in {function}" },
  { headline: /^Kernel panic - not syncing: (.+)/, title: "kernel panic: $1" },
  {
    headline: /^trusty: .{0,100}?ASSERT FAILED at \S+ (.+)/,
    title: "trusty: ASSERT FAILED: $1",
    trace: "optional",
    sequel: /trusty/,
  },
  { headline: /^trusty: panic \(caller \w+\): (.+)/, title: "trusty: panic: $1", trace: "optional", sequel: /trusty/ },
];

/** Not the kernel's own words, but syz-manager files them as crashes. */
const FUZZER: Kind[] = [
  { headline: /^(SYZFAIL|SYZFATAL): (.+)/, title: "$1: $2", blame: "none", trace: "optional" },
  { headline: /^fatal error: (?![^:]*No such file)/, title: "go runtime error", blame: "none", trace: "optional" },
];

export const UNEXPECTED_REBOOT: Kind = {
  headline: /^(?:Booting the kernel(?:\.| \(entry_offset)|Decompressing Linux\.\.\.|Linux version \d)/,
  title: "unexpected kernel reboot",
  blame: "none",
  trace: "optional",
};

/** The middle of a report whose start is not in the log. These count only when it has no other crash. */
export const FRAGMENTS: Kind[] = [
  {
    headline: /^INFO: ((?:Allocated|Freed) in \S+ age=.*|(?:Slab|Object) 0x.*)/,
    title: "INFO: $1",
    blame: "first-stack",
  },
  {
    headline: /^(?:RIP: 0010:|pc : |PC is at |epc : |NIP \[\w+\] )[A-Za-z_]/,
    title: "unknown crash in {function}",
    trace: "proof",
  },
];

/** For checks that have no row of their own. */
const UNKNOWN: Kind[] = [
  // One of lockdep's tables is full, which is no fault of whoever came last.
  { headline: /^BUG: (MAX_\w+ too low!)/, title: "BUG: $1", trace: "optional" },
  {
    headline: /^(?:\[ )?BUG: (\S.+?)(?: \])?$/,
    title: "BUG: $1{ in function}",
    syzbotTitle: "BUG: $1",
    trace: "optional",
  },
  {
    headline: /^(?:\[ )?WARNING: (\S.+?)(?: \])?$/,
    title: "WARNING: $1{ in function}",
    syzbotTitle: "WARNING: $1",
    trace: "proof",
  },
];

/** The first row that matches wins. */
export const KINDS = [
  ...SANITIZERS,
  ...ASSERTIONS,
  ...LOCKING,
  ...HANGS,
  ...FAULTS,
  ...PANICS,
  ...NOTICES,
  ...FUZZER,
  UNEXPECTED_REBOOT,
  ...UNKNOWN,
  ...FRAGMENTS,
];
