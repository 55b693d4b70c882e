// How well `oopsdesk match` joins crashes, descriptions and patches:
// npx tsx bench/matches.ts BUGS.jsonl.gz PATCHES.jsonl.gz [SPLIT]
import { printTable } from "@/lib/cli/output";
import type { Kind } from "@/lib/suggestions/specimen";
import { runCli } from "@/lib/testing/run-cli";
import { inWords, readLabelledBugs, readLabelledPatches } from "@/training/ranker-replays";

type Line = { kind: Kind; date: string; title: string; text: string; diff?: string; ask: boolean };
type Item = { line: Line; groups: string[]; author?: string };
type Answer = { id: number } & Record<"crashes" | "patches", { id: number; score: number }[]>;

const PRECISION = 0.9;

const [bugsPath, patchesPath, split = "test"] = process.argv.slice(2);
if (!bugsPath || !patchesPath)
  throw new Error("Usage: npx tsx bench/matches.ts BUGS.jsonl.gz PATCHES.jsonl.gz [SPLIT]");

const bugs = readLabelledBugs(bugsPath);
const groupOf = new Map(bugs.map(({ id, group }) => [id, group ?? id]));
const items: Item[] = [
  ...bugs.map(({ id, date, title, report, group, split: own }): Item => {
    return { line: { kind: "crash", date, title, text: report, ask: own === split && !!group }, groups: [group ?? id] };
  }),
  ...readLabelledPatches(patchesPath).flatMap(({ date, title, message, diff, author, ...patch }): Item[] => {
    const known = { author, groups: patch.bugs.map((id) => groupOf.get(id) ?? id) };
    const ask = patch.split === split;
    const asPatch: Item = { ...known, line: { kind: "patch", date, title, text: message, diff, ask } };
    if (!ask || patch.bugs.length === 0) return [asPatch];
    return [{ ...known, line: { kind: "words", date, title, text: inWords(message), ask } }, asPatch];
  }),
].sort((a, b) => Date.parse(a.line.date) - Date.parse(b.line.date));

const input = items.map(({ line }, id) => JSON.stringify({ id, ...line })).join("\n");
const { status, stderr, jsonLines } = await runCli(["match", "-"], { input });
if (status !== 0) throw new Error(stderr);
const answers = jsonLines() as Answer[];

/** An author's own patches count neither for nor against. */
function score(from: Kind, to: "crash" | "patch"): (string | number)[] {
  const places: number[] = [];
  const firsts: { score: number; isRight: boolean }[] = [];
  for (const answer of answers.filter(({ id }) => items[id]?.line.kind === from)) {
    const { groups, author } = items[answer.id] as Item;
    const counts = (other?: Item): boolean => other?.line.kind === to && (!author || other.author !== author);
    const isRight = (other?: Item): boolean => !!other?.groups.some((group) => groups.includes(group));
    const found = answer[to === "crash" ? "crashes" : "patches"].filter(({ id }) => counts(items[id]));
    const place = found.findIndex(({ id }) => isRight(items[id]));
    if (items.slice(0, answer.id).some((other) => counts(other) && isRight(other)))
      places.push(place < 0 ? Infinity : place);
    if (found[0]) firsts.push({ score: found[0].score, isRight: place === 0 });
  }
  let [right, sure] = [0, 0];
  for (const [at, { isRight }] of firsts.sort((a, b) => b.score - a.score).entries()) {
    right += Number(isRight);
    if (right >= PRECISION * (at + 1)) sure = right;
  }
  const counts = [...[1, 10].map((count) => places.filter((place) => place < count).length), sure];
  return [from, to, places.length, ...counts.map((count) => (count / places.length).toFixed(3))];
}

printTable(
  ["new", "earlier", "cases", "recall@1", "recall@10", `at precision ${PRECISION}`],
  [score("patch", "crash"), score("words", "crash"), score("patch", "patch"), score("crash", "patch")],
);
