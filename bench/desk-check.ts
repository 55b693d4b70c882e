// Times the desk check on generated series of growing size, and on real ones of 5,000 and 40,000 lines.
// Usage: npx tsx bench/desk-check.ts [MAILBOX...]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { printTable } from "@/lib/cli/output";
import { readPostings } from "@/lib/cli/read-postings";
import { measure } from "@/lib/desk-check/desk-check";
import { type CheckablePosting, gateInputOf } from "@/lib/desk-check/input";
import { packageRoot } from "@/lib/installation";
import { parseDiff } from "@/lib/series/diff";
import { seededDice } from "./plant-fault";

const SIZES = [5000, 10_000, 20_000, 40_000, 80_000];
const { pick, name } = seededDice(1);

const STATEMENTS: (() => string)[] = [
  () => `\terr = ${name()}(skb, ${name()});`,
  () => `\tif (skb->${name()} > len)\n\t\treturn -EINVAL;`,
  () => `\tlen += (u16)skb->${name()} * 4;`,
  () => `\t${name()}(&skb->${name()}, len, "${name()}");`,
  () => `\tfor (err = 0; err < len; err++)\n\t\t${name()}[err] = 0;`,
  () => `\t/* ${name()} comes first. */`,
];

function body(): string {
  return Array.from({ length: 16 }, () => pick(STATEMENTS)()).join("\n");
}

function routine(statements: string): string {
  return `static int ${name()}(struct sk_buff *skb, int len)\n{\n\tint err = 0;\n\n${statements}\n\treturn err;\n}\n`;
}

const COPIED = body();
const SHAPES: Record<string, () => string> = {
  "varied functions": () => routine(body()),
  "one function, copied": () => routine(COPIED),
  "one endless function": () => `\tint ${name()} = 0;\n${pick(STATEMENTS)()}`,
  "register writes": () => `\twritel(1, base + ${name().toUpperCase()});`,
};

function generatedDiff(piece: () => string, size: number): string {
  const lines: string[] = [];
  while (lines.length < size) lines.push(...piece().split("\n"));
  return [
    "--- /dev/null",
    "+++ b/net/generated.c",
    `@@ -0,0 +1,${lines.length} @@`,
    ...lines.map((line) => `+${line}`),
    "",
  ].join("\n");
}

function gateSeconds(posting: CheckablePosting): string {
  const before = process.cpuUsage();
  measure(gateInputOf(posting));
  const { user, system } = process.cpuUsage(before);
  return ((user + system) / 1e6).toFixed(2);
}

/** The whole command, with Node's start. */
function commandSeconds(diff: string): string {
  const start = performance.now();
  try {
    execFileSync(process.execPath, [join(packageRoot(), "bin/oopsdesk.mjs"), "check"], { input: diff, stdio: "pipe" });
  } catch (error) {
    if ((error as { status?: number }).status !== 1) throw error;
  }
  return ((performance.now() - start) / 1000).toFixed(2);
}

commandSeconds(generatedDiff(body, 10));
const rows = Object.entries(SHAPES).flatMap(([shape, piece]) =>
  SIZES.map((size) => {
    const diff = generatedDiff(piece, size);
    const patch = { index: 1, title: "Add generated code", commitMessage: "", files: parseDiff(diff) };
    return [shape, size, gateSeconds({ complete: true, patches: [patch] }), commandSeconds(diff)];
  }),
);
const { postings } = await readPostings(process.argv.slice(2));
for (const size of [5000, 40_000]) {
  const [real] = postings.toSorted((a, b) => Math.abs(a.insertions - size) - Math.abs(b.insertions - size));
  if (real)
    rows.push([
      "real",
      real.insertions,
      gateSeconds(real),
      commandSeconds(real.patches.map(({ diffText }) => diffText).join("")),
    ]);
}
printTable(["series", "added lines", "gates, CPU s", "command, wall s"], rows);
