import type { Kind } from "./kind";

const LOCKDEP = "^(?:\\[ )?(?:WARNING|BUG|INFO): ";

export const LOCKING: Kind[] = [
  {
    headline: new RegExp(`${LOCKDEP}possible (?:circular|recursive) locking`),
    title: "possible deadlock in {function}",
    blame: "lock-site",
    noise: "the workqueue's own lock",
  },
  {
    headline: new RegExp(`${LOCKDEP}possible irq lock inversion`),
    title: "possible deadlock in {function}",
    blame: "lock-site",
  },
  {
    headline: new RegExp(`${LOCKDEP}\\w+-safe -> \\S+ lock order`),
    title: "possible deadlock in {function}",
    blame: "first-stack",
  },
  { headline: new RegExp(`${LOCKDEP}inconsistent lock state`), title: "inconsistent lock state in {function}" },
  { headline: new RegExp(`${LOCKDEP}Invalid wait context`), title: "WARNING: locking bug in {function}" },
  {
    headline: new RegExp(`${LOCKDEP}Nested lock was not taken`),
    title: "WARNING: nested lock was not taken in {function}",
    blame: "lock-site",
    trace: "optional",
  },
  {
    headline: /^(?:\[ )?(WARNING|BUG): (bad unlock balance|held lock freed|lock held when returning to user space)/,
    title: "$1: $2 in {function}",
    blame: "lock-site",
  },
  {
    headline: /^(?:\[ )?(WARNING|BUG): .{1,40} (still has locks held)/,
    title: "$1: $2 in {function}",
    blame: "lock-site",
  },
  {
    headline: /^(?:\[ )?(WARNING|INFO): suspicious RCU usage(?! in )/,
    title: "$1: suspicious RCU usage in {function}",
  },
  {
    headline: /^INFO: trying to register non-static key\./,
    title: "INFO: trying to register non-static key in {function}",
  },
  { headline: /^BUG: (sleeping function called from invalid context) at/, title: "BUG: $1 in {function}" },
  { headline: /^BUG: (scheduling while atomic):/, title: "BUG: $1 in {function}" },
  { headline: /^BUG: (using \S+ in preemptible) \[/, title: "BUG: $1 code in {function}" },
  {
    headline: /^BUG: ((?:spinlock|rwlock) [a-zA-Z ]+?) on CPU/,
    title: "BUG: $1 in {function}",
    noise: "a lock's wrapper",
  },
  {
    headline: /^BUG: (workqueue leaked atomic, lock or RCU: .+)/,
    title: "BUG: workqueue leaked atomic, lock or RCU in {function}",
    syzbotTitle: "BUG: $1",
    blame: "headline",
    trace: "optional",
  },
  {
    headline: /^BUG: (workqueue leaked lock or atomic):/,
    title: "BUG: $1 in {function}",
    blame: "headline",
    trace: "optional",
  },
];

export const HANGS: Kind[] = [
  {
    headline: /^INFO: task .{0,80}blocked (?:for|in I\/O wait)|^INFO: task \S{0,16}$/,
    title: "INFO: task hung in {function}",
    noise: "a generic wait",
  },
  {
    headline: /^INFO: task .{0,80}can't die for/,
    title: "INFO: task can't die in {function}",
    noise: "a generic wait",
  },
  {
    headline: /^(?:rcu: )?INFO: rcu_\w+ (?:self-)?detected (?:expedited )?stall/,
    title: "INFO: rcu detected stall in {function}",
    blame: "stall",
    sequel: /INFO: rcu_\w+ (?:self-)?detected|^WARNING: CPU/,
  },
  { headline: /^(?:(?:NMI )?watchdog: )?BUG: soft lockup -/, title: "BUG: soft lockup in {function}", blame: "stall" },
  {
    headline: /^(?:(?:NMI )?watchdog: )?(?:CPU ?\d+:? )?(?:Watchdog detected|self-detected) hard LOCKUP/,
    title: "BUG: hard lockup in {function}",
    blame: "stall",
  },
  { headline: /^BUG: workqueue lockup -/, title: "BUG: workqueue lockup", blame: "none", trace: "optional" },
  {
    headline: /^unregister_netdevice: waiting for \S+ to become free\./,
    title: "unregister_netdevice: waiting for DEV to become free",
    blame: "first-stack",
    trace: "optional",
  },
];
