// Trains the duplicate ranker: npx tsx training/ranker.ts LABELLED.jsonl.gz [options for ranker.py]
// Features are computed here, by the product's own code. Python only fits the trees.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { groupBy } from "@/lib/collections";
import { packageRoot } from "@/lib/installation";
import { FEATURE_NAMES, featuresOf } from "@/lib/similarity/features";
import { profileOf, tokensOf } from "@/lib/similarity/profile";
import { fitRarity, Rarity } from "@/lib/similarity/rarity";
import { Replay } from "@/lib/similarity/replay";
import { specimenOf } from "@/lib/similarity/specimen";
import { TokenIndex } from "@/lib/similarity/token-index";
import { type Arrival, arrivals, draw, type LabelledBug, MODES, readLabelledBugs } from "./ranker-replays";

const DESK_GROUPS = [4, 8, 16, 32, 64];

const modelPath = (name: string): string => join(packageRoot(), "lib/similarity", `${name}.model.json`);

/** Unlabelled reports help here: rarity needs no labels. Dates are left out, since past weeks never come again. */
function trainRarity(bugs: LabelledBug[]): Rarity {
  const model = fitRarity(bugs.map(({ title, report }) => tokensOf(profileOf(specimenOf({ title, log: report })))));
  writeFileSync(modelPath("rarity"), `${JSON.stringify(model)}\n`);
  return new Rarity(model);
}

/** Appends each shortlisted pair's features to `path`, and returns the arrivals with their candidates. */
function exportReplay(bugs: Arrival[], rarity: Rarity, path: string): object[] {
  const replay = new Replay(new TokenIndex(new Map(), 0, rarity));
  return bugs.map((arrival) => {
    const profile = profileOf(specimenOf(arrival), rarity);
    const { query, candidates } = replay.lookUp(profile);
    const profiles = candidates.map((candidate) => candidate.profile);
    appendFileSync(path, new Uint8Array(featuresOf(query, profiles).buffer));
    replay.add(profile);
    return { id: arrival.bug.id, group: arrival.bug.group, candidates: candidates.map(({ bug }) => bug) };
  });
}

/** As if one fuzzer had found them all, on one kernel and one kind of machine. */
function onOneKernel(arrival: Arrival): Arrival {
  const log = arrival.log
    .replace(/\b\d+\.\d+\.\d+[\w.+-]* #\d+/g, "6.30.0-local #1")
    .replace(/^Hardware name: .*/gm, "Hardware name: Local test machine");
  return { ...arrival, log };
}

/**
 * The same bugs dealt out to many small desks, each with the groups that began in a few weeks. On a young desk all
 * crashes are close in time and in kernel, and the trees must learn that this then says little.
 */
function smallDesks(bugs: LabelledBug[]): Arrival[][] {
  const groups = [...groupBy(arrivals(bugs, "dated"), ({ bug }) => bug.group).values()];
  const desks: Arrival[][] = [];
  while (groups.length > 0) {
    const size = DESK_GROUPS[desks.length % DESK_GROUPS.length];
    const own = groups.splice(0, size).flatMap((group) => group.map(({ bug }) => bug));
    const desk = arrivals(own, draw(`dates:${desks.length}`) < 0.7 ? "dated" : "text");
    desks.push(draw(`kernel:${desks.length}`) < 0.6 ? desk.map(onOneKernel) : desk);
  }
  return desks;
}

const [dataPath, ...fitOptions] = process.argv.slice(2);
if (!dataPath) throw new Error("Usage: npx tsx training/ranker.ts LABELLED.jsonl.gz");

const train = readLabelledBugs(dataPath).filter((bug) => bug.split === "train");
const labelled = train.filter((bug) => bug.group);
console.error(`Computing features for ${labelled.length} labelled bugs of ${train.length} in the train split`);
const folder = mkdtempSync(join(tmpdir(), "oopsdesk-ranker-"));
try {
  const rarity = trainRarity(train);
  const replays = [
    ...MODES.map((mode) => ({ mode, bugs: arrivals(labelled, mode) })),
    ...smallDesks(labelled).map((bugs) => ({ mode: "small", bugs })),
  ].map(({ mode, bugs }) => ({ mode, queries: exportReplay(bugs, rarity, join(folder, "features.f32")) }));
  writeFileSync(join(folder, "replays.json"), JSON.stringify({ features: FEATURE_NAMES, replays }));
  const script = join(packageRoot(), "training/ranker.py");
  const python = process.env.PYTHON ?? "python3";
  const fit = spawnSync(python, [script, folder, modelPath("ranker"), ...fitOptions], { stdio: "inherit" });
  if (fit.error) throw fit.error;
  process.exitCode = fit.status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
