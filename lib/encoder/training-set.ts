import { createHash } from "node:crypto";
import type { Query } from "@/lib/suggestions/overlap";
import { type Profile, profileOf } from "@/lib/suggestions/profile";
import { type Candidate, type Ranked, rank } from "@/lib/suggestions/rank";
import { Replay } from "@/lib/suggestions/replay";
import type { Specimen } from "@/lib/suggestions/specimen";
import { type TraceFilter, traceText } from "./trace-text";

/** Bugs of one group share a root cause; a null group is unknown. `different` names bugs that a person told apart. */
export type TrainingBug = { id: string; group: string | null; different: string[]; specimen: Specimen };

/** The ranker's answer for one bug: earlier bugs' ids with their probabilities, best first. */
type Ranking = [id: string, probability: number][];

/** One line of an export. The rankings supply hard negatives, and what the combination is fitted on. */
export type TrainingTrace = Omit<TrainingBug, "specimen"> & {
  filter: TraceFilter;
  text: string;
  rankings: { dated?: Ranking; undated?: Ranking };
};

export type GroupRanker = (query: Query, candidates: Candidate[], group: string) => Ranked[];

type Arrival = { trace: TrainingTrace; group: string; profile: Profile; order: number };

function replay(arrivals: Arrival[], mode: keyof TrainingTrace["rankings"], ranker: GroupRanker): void {
  const earlier = new Replay();
  for (const { trace, group, profile } of arrivals.sort((a, b) => a.order - b.order)) {
    const { query, candidates } = earlier.lookUp(profile, "crash");
    trace.rankings[mode] = ranker(query, candidates, group).map(({ bug, probability }) => [
      (arrivals[bug] as Arrival).trace.id,
      +probability.toPrecision(5),
    ]);
    earlier.add(profile);
  }
}

const shuffledPlace = (id: string): number => createHash("sha256").update(id).digest().readUIntBE(0, 6);

/** Labelled bugs go through the ranker twice: in order of date, and shuffled without dates, as pasted logs come. */
export async function trainingSet(
  bugs: AsyncIterable<TrainingBug> | Iterable<TrainingBug>,
  filter: TraceFilter,
  ranker: GroupRanker = (query, candidates) => rank(query, candidates),
): Promise<TrainingTrace[]> {
  const traces: TrainingTrace[] = [];
  const dated: Arrival[] = [];
  const undated: Arrival[] = [];
  for await (const { id, group, different, specimen } of bugs) {
    const trace: TrainingTrace = { id, group, different, filter, text: traceText(specimen, filter), rankings: {} };
    if (!trace.text) continue;
    traces.push(trace);
    if (group === null) continue;
    undated.push({ trace, group, profile: profileOf({ ...specimen, date: null }), order: shuffledPlace(id) });
    if (specimen.date) dated.push({ trace, group, profile: profileOf(specimen), order: specimen.date.getTime() });
  }
  replay(dated, "dated", ranker);
  replay(undated, "undated", ranker);
  return traces;
}
