// Does the encoder find duplicates that the ranker misses? Replays a labelled file shuffled and without dates, and
// counts the test split's bugs by how many frames they share with their closest earlier duplicate.
//   OOPSDESK_ENCODER=DIR npx tsx bench/encoder-misses.ts LABELLED.jsonl.gz
import { printTable } from "@/lib/cli/output";
import { groupBy } from "@/lib/collections";
import { replayOpinions } from "@/lib/encoder/replay-opinions";
import { traceText } from "@/lib/encoder/trace-text";
import { profileOf } from "@/lib/suggestions/profile";
import { rank } from "@/lib/suggestions/rank";
import { Replay } from "@/lib/suggestions/replay";
import { specimenOf } from "@/lib/suggestions/specimen";
import { arrivals, readLabelledBugs } from "@/training/ranker-replays";

const [path] = process.argv.slice(2);
if (!path || !process.env.OOPSDESK_ENCODER) throw new Error("Set OOPSDESK_ENCODER, and name a labelled file.");

const labelled = readLabelledBugs(path).filter((bug) => bug.group);
const replay = new Replay();
const askEncoder = replayOpinions(console.error);
const earlier: { group: string | null; frames: Set<string> }[] = [];
const outcomes: { shared: number; ranker: boolean; encoder: boolean; combined: boolean }[] = [];

for (const arrival of arrivals(labelled, "text")) {
  const { group, split } = arrival.bug;
  const specimen = specimenOf(arrival);
  const profile = profileOf(specimen);
  const opinion = await askEncoder(earlier.length, specimen);
  const lines = traceText({ ...specimen, title: "" }, "frames").split("\n");
  const frames = new Set(lines.flatMap((line) => line.split(" ").slice(1)));
  const duplicates = earlier.filter((bug) => bug.group === group);
  if (split === "test" && duplicates.length > 0) {
    const finds = (bugs: number[]): boolean => bugs.slice(0, 10).some((bug) => earlier[bug]?.group === group);
    const ranked = (proposed?: number[]): ReturnType<typeof rank> => {
      const { query, candidates } = replay.lookUp(profile, "crash", proposed);
      return rank(query, candidates);
    };
    outcomes.push({
      shared: Math.max(...duplicates.map((bug) => [...frames].filter((name) => bug.frames.has(name)).length)),
      ranker: finds(ranked().map(({ bug }) => bug)),
      encoder: finds(opinion?.proposed ?? []),
      combined: finds((opinion?.rescore(ranked(opinion.proposed)) ?? ranked()).map(({ bug }) => bug)),
    });
  }
  replay.add(profile);
  earlier.push({ group, frames });
}

const bands = groupBy(outcomes, ({ shared }) => (shared === 0 ? "0" : shared <= 2 ? "1-2" : "3 or more"));
printTable(
  ["frames shared", "bugs", "ranker", "encoder", "encoder only", "combined"],
  [...bands]
    .sort()
    .map(([band, bugs]) => [
      band,
      bugs.length,
      bugs.filter((bug) => bug.ranker).length,
      bugs.filter((bug) => bug.encoder).length,
      bugs.filter((bug) => bug.encoder && !bug.ranker).length,
      bugs.filter((bug) => bug.combined).length,
    ]),
);
