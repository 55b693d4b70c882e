import { runCli } from "@/lib/testing/run-cli";
import type { Arrival } from "@/training/ranker-replays";

/** For each arrival, the earlier ones that are proposed as its duplicates, best first. */
export type Answers = { bug: number; probability: number }[][];

export type Recall = { bugs: number; at1: number; at5: number; at10: number; atPrecision: number };

const PRECISION = 0.8;

/** Over the bugs of one split that have an earlier duplicate: how often one is among the first candidates. */
export function recallOf(arrivals: Arrival[], answers: Answers, split: string): Recall {
  const seen = new Set<string | null>();
  const places: number[] = [];
  const firsts: { probability: number; isRight: boolean }[] = [];
  arrivals.forEach(({ bug: { group, split: own } }, at) => {
    const found = answers[at] ?? [];
    const place = found.findIndex(({ bug }) => arrivals[bug]?.bug.group === group);
    if (own === split && seen.has(group)) places.push(place < 0 ? Infinity : place);
    if (own === split && found[0]) firsts.push({ probability: found[0].probability, isRight: place === 0 });
    seen.add(group);
  });
  let right = 0;
  let rightAtPrecision = 0;
  firsts.sort((a, b) => b.probability - a.probability);
  firsts.forEach(({ probability, isRight }, at) => {
    right += Number(isRight);
    if (firsts[at + 1]?.probability !== probability && right >= PRECISION * (at + 1)) rightAtPrecision = right;
  });
  const within = (count: number): number => places.filter((place) => place < count).length / places.length;
  const atPrecision = rightAtPrecision / places.length;
  return { bugs: places.length, at1: within(1), at5: within(5), at10: within(10), atPrecision };
}

/** Runs the real `oopsdesk dedup` on the arrivals, without their labels. */
export async function commandAnswers(arrivals: Arrival[]): Promise<Answers> {
  const input = arrivals.map(({ title, date, log }, id) => JSON.stringify({ id, title, date, report: log })).join("\n");
  const { status, stderr, jsonLines } = await runCli(["dedup", "-"], { input });
  if (status !== 0) throw new Error(stderr);
  return (jsonLines() as { candidates: { id: number; score: number }[] }[]).map(({ candidates }) =>
    candidates.map(({ id, score }) => ({ bug: id, probability: score })),
  );
}
