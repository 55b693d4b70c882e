// How well `oopsdesk dedup` finds duplicates, beside TF-IDF: npx tsx bench/duplicates.ts LABELLED.jsonl.gz [SPLIT]
import { printTable } from "@/lib/cli/output";
import { groupBy, unique } from "@/lib/collections";
import { type Arrival, arrivals, MODES, readLabelledBugs } from "@/training/ranker-replays";
import { type Answers, commandAnswers, recallOf } from "./duplicate-scoring";

const FRAME = /\b([A-Za-z_]\w*)[.\w]*(?:\+0x\w+\/0x| \S+:\d+ \[inline\])/g;

/** The baseline: the cosine of two reports' sets of function names, weighted by their rarity in the whole file. */
function tfIdfAnswers(bugs: Arrival[]): Answers {
  const names = bugs.map(({ log }) => unique([...log.matchAll(FRAME)].map((match) => match[1])));
  const holders = groupBy(
    names.flatMap((own, bug) => own.map((name) => ({ name, bug }))),
    ({ name }) => name,
  );
  const squared = (name?: string): number => (1 + Math.log(bugs.length / (holders.get(name)?.length ?? 1))) ** 2;
  const lengths = names.map((own) => Math.sqrt(own.reduce((sum, name) => sum + squared(name), 0)));
  return names.map((own, at) => {
    const products = new Map<number, number>();
    for (const name of own) {
      const weight = squared(name);
      for (const { bug } of holders.get(name) ?? []) if (bug < at) products.set(bug, (products.get(bug) ?? 0) + weight);
    }
    return [...products]
      .map(([bug, product]) => ({ bug, probability: product / (lengths[bug] ?? 1) / (lengths[at] ?? 1) }))
      .sort((a, b) => b.probability - a.probability)
      .slice(0, 10);
  });
}

const [path, split = "test"] = process.argv.slice(2);
if (!path) throw new Error("Usage: npx tsx bench/duplicates.ts LABELLED.jsonl.gz [SPLIT]");
const labelled = readLabelledBugs(path).filter((bug) => bug.group);
// Compiles the command line, which should not be timed.
await commandAnswers([]);

const rows: (string | number)[][] = [];
for (const mode of MODES) {
  const bugs = arrivals(labelled, mode);
  for (const [method, answer] of Object.entries({ "TF-IDF": tfIdfAnswers, ranker: commandAnswers })) {
    const started = performance.now();
    const answers = await answer(bugs);
    const seconds = (performance.now() - started) / 1000;
    const { bugs: count, ...recalls } = recallOf(bugs, answers, split);
    rows.push([mode, method, count, ...Object.values(recalls).map((value) => value.toFixed(3)), seconds.toFixed(1)]);
  }
}
printTable(["replay", "method", "bugs", "recall@1", "recall@5", "recall@10", "at precision 0.8", "seconds"], rows);
