import type { StackKind } from "./crash";

export type Section = { kind: StackKind; label: string };

/** Lines that open a stack other than the crashing task's own. $1 is the first group. */
const SECTIONS: [RegExp, StackKind, string][] = [
  [/^(?:INFO: )?Allocated(?: by task| in |:$)|^(?:kfence-#\d+ .{0,120})?allocated by task/, "allocation", "Allocated"],
  [/^(?:INFO: )?Freed(?: by task| in |:$)|^(?:rcu )?free(?:d|ing) by task/, "free", "Freed"],
  [/^backtrace(?: \(crc \w+\))?:$/, "allocation", "Allocated"],
  [/^ref_tracker: .{0,120} users at|^leaked reference\./, "allocation", "Reference taken"],
  [/^(?:ref_tracker: )?allocated in:/, "allocation", "Reference taken"],
  [/^(?:ref_tracker: )?freed in:/, "free", "Reference dropped"],
  [/^page last allocated via/, "related", "Page allocated"],
  [/^page last free /, "related", "Page freed"],
  [
    /^((?:Second to l|L)ast) (?:potentially related work creation|call_rcu\(\))/,
    "related",
    "$1 work or RCU callback queued",
  ],
  [
    /^The buggy address belongs to the virtual mapping|^This frame has|^and is located at offset/,
    "related",
    "Owner of the memory",
  ],
  [/^Uninit was stored to memory at/, "origin", "Stored to memory"],
  [
    /^Uninit was created at|^Local variable (?:\S+ created at|description)|^Variable was created at|^origin:/,
    "origin",
    "Created",
  ],
  [/^((?:read|write|read-write|assert no \w+)(?: \([a-z, ]+\))?) to \w+ (of \d+ bytes)/, "race", "$1 $2"],
  [/^race at unknown origin, with ([a-z -]+?)(?: \([a-z, ]+\))? to /, "race", "$1, racing with an unknown writer"],
  [/^-> (#\d+) \((.{1,200})\)\{/, "lock", "$1 $2"],
  [/^\{([\w-]+)\} state was registered at/, "lock", "Registered as $1"],
  [/^\.\.\. which became (\S+) at/, "lock", "Became $1"],
  [/^((?:IN-)?(?:HARD|SOFT)IRQ(?:-ON)?-[RW]|INITIAL (?:READ )?USE|\.\.\. acquired) at:/, "lock", "$1"],
  [/^\S.{0,80} is trying to release lock .{0,200} at:$/, "lock", "Released"],
  [/^Preemption disabled at:/, "related", "Preemption disabled"],
];

const MAY_BE_SECTION = /^(?:[-{.]|[AFLSTUVP][a-z]|IN|HARD|SOFT|a[lns]|fre|r[ace]|wri|back|page l|kfence|leaked|origin)/;

export function readSection(text: string): Section | null {
  if (!MAY_BE_SECTION.test(text) && !text.endsWith(") at:")) return null;
  for (const [pattern, kind, label] of SECTIONS) {
    const match = pattern.exec(text);
    if (match) return { kind, label: label.replace(/\$(\d)/g, (_, group) => match[Number(group)] ?? "") };
  }
  return null;
}
