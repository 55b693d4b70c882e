import type { Kind } from "./kind";
import { KINDS } from "./kinds";

/** Spares most lines the walk through the table. */
const MAY_BE_HEADLINE =
  /^(?:\[ )?(?:BUG|WARN|INFO|UBSAN|Oops|Internal e|Insuff|Un[ah]|unre|kmemleak|[Kk]ernel [BNps]|general|stack seg|divide|rcu: I|(?:NMI )?[Ww]atchdog|rust_k|panicked|traps: P|PANIC|CFI|CPU \d|VFS|trusty|SYZF|fatal|Booting the|Decompr|RIP: 0010|e?pc : |PC is|NIP |SError|Linux version|irq \d|do_IRQ: st)/;
/** Apart, since one branch without an anchor has every branch tried at every column. */
const MAY_HOLD_HEADLINE = /: (?:page alloc|vmalloc)| oom-killer:|\[#\d/;

export type Headline = { kind: Kind; match: RegExpExecArray };

/** Somebody quoting a bug's title, as syzbot's replies do. The kernel adds an offset or a place. */
const QUOTED_TITLE = /^(?!BUG: K|Kernel panic).*(?: in \w+(?: \(\d+\))?|:LINE!?)$/;

export function readHeadline(text: string, isCut: boolean): Headline | null {
  if (!(MAY_BE_HEADLINE.test(text) || MAY_HOLD_HEADLINE.test(text)) || (!isCut && QUOTED_TITLE.test(text))) return null;
  for (const kind of KINDS) {
    const match = kind.headline.exec(text);
    if (match) return { kind, match };
  }
  return null;
}
