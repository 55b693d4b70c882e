import type { Kind } from "./kind";

/** The kernel dumps a stack for these and carries on. */
export const NOTICES: Kind[] = [
  {
    headline: /^\S.{0,40}: page allocation (failure|stall)/,
    title: "page allocation $1 in {function}",
    noise: "a generic allocator",
    minor: true,
  },
  {
    headline: /^\S.{0,40}: vmalloc(?: error|: allocation failure)/,
    title: "vmalloc failure in {function}",
    noise: "a generic allocator",
    minor: true,
  },
  {
    headline: /^\S.{0,40} invoked oom-killer:/,
    title: "out of memory in {function}",
    noise: "a generic allocator",
    sequel: /^Kernel panic - not syncing: (?:Out of memory|System is deadlocked on memory)/,
    minor: true,
  },
  { headline: /^irq \d+: nobody cared/, title: "irq NUM: nobody cared{ in function}", blame: "handler", minor: true },
];

/** A stack under a message that no row knows. The splitter starts it, since any line may be its headline. */
export const STACK_DUMP: Kind = { headline: /^.*/, title: "stack dump in {function}", trace: "proof", minor: true };

/** A dump that somebody asked for, or that only shows a bystander. */
export const HARMLESS_DUMP =
  /^(?:FAULT_INJECTION|name fail|name \w+, interval|sysrq: |SysRq|(?:Sending )?NMI |task:|Task dump|CPU\d+: stopping|SMP: stopping)|\bhibernation\b/;
