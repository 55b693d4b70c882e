import { expect, test } from "vitest";
import type { Stack, StackKind } from "@/lib/crash/crash";
import { parseDiff } from "@/lib/series/diff";
import { hidingWarnings } from "./hiding";
import { stackContacts } from "./stack-contact";

function hunk(inside: string, ...lines: string[]): string {
  const count = (skipped: string) => lines.filter((line) => line[0] !== skipped).length;
  return `--- a/net/ring.c\n+++ b/net/ring.c\n@@ -40,${count("+")} +40,${count("-")} @@ ${inside}\n${lines.join("\n")}\n`;
}
const stack = (kind: StackKind, name: string, file = "net/ring.c"): Stack => ({
  kind,
  label: "",
  frames: [
    { function: "kasan_report", file: "mm/kasan/report.c", inline: false, noise: true },
    { function: name, file, line: 42, inline: false, noise: false },
  ],
});
const stacks = [
  stack("crash", "ring_pop"),
  stack("free", "ring_close"),
  stack("allocation", "sk_alloc", "net/core/sock.c"),
];
const POP = "static int ring_pop(struct ring *r)";
const CLOSE = "void ring_close(struct ring *r)";
const rules = (diff: string, type = "use-after-free") =>
  hidingWarnings(parseDiff(diff), [{ type, stacks }]).map(({ rule }) => rule);

test.each([
  ["removes-assertion", hunk(POP, "-\tWARN_ON_ONCE(ring_empty(r));")],
  ["removes-assertion", hunk(POP, "-\tBUG_ON(!r);", "+\t/* BUG_ON(!r); */")],
  ["removes-assertion", hunk(POP, "-\tif (WARN_ON(ring_empty(r)))", "+\tif (ring_empty(r))", " \t\treturn 0;")],
  ["removes-assertion", hunk(POP, '-\tWARN(1, "empty");', '+\tpr_warn("empty");')],
  ["early-return", hunk(POP, "+\tif (!r || r->dead)", "+\t\treturn -EINVAL;")],
  ["early-return", hunk(POP, "+\tif (ring_is_blocked(r))", "+\t\tgoto out;")],
  ["early-return", hunk(POP, "+\tif (r->dead) {", "+\t\tspin_unlock(&lock);", "+\t\treturn 0;", "+\t}")],
  ["removes-free", hunk(CLOSE, "-\tkfree(r);")],
  ["silences-checker", hunk(POP, "+\tkasan_disable_current();")],
])("warns %s", (rule, diff) => {
  expect(rules(diff)).toEqual([rule]);
});

test.each([
  ["a moved check", hunk(POP, "-\tWARN_ON(!r);", " \tr->n++;", "+\tWARN_ON(!r);")],
  ["a check replaced by a repair", hunk(POP, "-\tWARN_ON(r->timer);", "+\tdel_timer_sync(&r->timer);")],
  ["a reference taken", hunk(POP, "+\tif (!refcount_inc_not_zero(&r->users))", "+\t\treturn 0;")],
  ["a guard with its other half", hunk(POP, "+\tif (!last)", "+\t\treturn 0;") + hunk(CLOSE, "+\tlast = NULL;")],
  [
    "a lock held longer",
    hunk(POP, "-\tspin_unlock(&lock);", "+\tif (!r)", "+\t\tgoto out;", "+out:", "+\tspin_unlock(&lock);"),
  ],
  ["a return elsewhere", hunk(CLOSE, "+\tif (r->busy)", "+\t\treturn;")],
  ["a return in a comment", hunk(POP, "+\t/* return early? */")],
  ["a deferred free", hunk(CLOSE, "-\tkfree(r);", "+\tkfree_rcu(r, rcu);")],
])("does not warn of %s", (_, diff) => {
  expect(rules(diff)).toEqual([]);
});

test("an early return is an ordinary fix for a NULL dereference", () => {
  expect(rules(hunk(POP, "+\tif (!r)", "+\t\treturn 0;"), "null-dereference")).toEqual([]);
});

test("tells a stack's function from its file, although git names the function above the hunk", () => {
  const diff = hunk(POP, " }", " ", ` ${CLOSE}`, " {", "+\tlast = NULL;");
  expect(stackContacts(parseDiff(diff), stacks)).toEqual([
    { kind: "crash", level: "file", names: ["net/ring.c"] },
    { kind: "free", level: "function", names: ["ring_close"] },
    { kind: "allocation", level: "none", names: [] },
  ]);
});

test("falls back on line numbers when the diff names no function", () => {
  expect(stackContacts(parseDiff(hunk("out:", "+\tr = NULL;")), stacks)[0]?.level).toBe("function");
});
