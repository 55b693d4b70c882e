// How often the mixed-stacks warning is right: npx tsx bench/mixed-stacks.ts LABELLED.jsonl.gz
// The file has one report for each bug, so pairs of bugs with one title stand in for a bug with two reports.
import { printTable } from "@/lib/cli/output";
import { groupBy } from "@/lib/collections";
import { parseCrashes } from "@/lib/crash/parse";
import { baseTitle } from "@/lib/suggestions/crash-terms";
import { findMixedStacks } from "@/lib/suggestions/mixed-stacks";
import { readLabelledBugs } from "@/training/ranker-replays";

const [path] = process.argv.slice(2);
if (!path) throw new Error("Usage: npx tsx bench/mixed-stacks.ts LABELLED.jsonl.gz");

const labelled = readLabelledBugs(path).filter((bug) => bug.group);
const pairs = [...groupBy(labelled, (bug) => baseTitle(bug.title)).values()]
  .filter((bugs) => bugs.length > 1)
  .flatMap((bugs) => {
    const parsed = bugs.map(({ group, report }) => ({ group, crash: parseCrashes(report)[0] ?? null }));
    return parsed.flatMap((one, at) =>
      parsed.slice(0, at).map((other) => ({
        cause: one.group === other.group ? "one cause" : "different causes",
        isWarned: findMixedStacks([one, other]).length > 0,
      })),
    );
  });
printTable(
  ["pairs with one title", "count", "warned of"],
  [...groupBy(pairs, (pair) => pair.cause)].map(([cause, all]) => [
    cause,
    all.length,
    all.filter((pair) => pair.isWarned).length,
  ]),
);
