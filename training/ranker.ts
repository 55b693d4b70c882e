// Trains the duplicate ranker: npx tsx training/ranker.ts LABELLED.jsonl.gz [options for ranker.py]
// Features are computed here, by the product's own code. Python only fits the trees.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "@/lib/installation";
import { FEATURE_NAMES, featuresOf } from "@/lib/similarity/features";
import { profileOf, tokensOf } from "@/lib/similarity/profile";
import { fitRarity, Rarity } from "@/lib/similarity/rarity";
import { Replay } from "@/lib/similarity/replay";
import { specimenOf } from "@/lib/similarity/specimen";
import { TokenIndex } from "@/lib/similarity/token-index";
import { type Arrival, arrivals, draw, type LabelledBug, MODES, readLabelledBugs } from "./ranker-replays";

const SMALL_DESKS = 80;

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

/** The same bugs dealt out to many small desks, whole groups at a time, so that probabilities hold on one too. */
function smallDesks(bugs: LabelledBug[]): Arrival[][] {
  const desks: LabelledBug[][] = Array.from({ length: SMALL_DESKS }, () => []);
  // Squaring makes the desks unequal, from a dozen bugs to a few hundred.
  for (const bug of bugs) desks[Math.floor(draw(`desk:${bug.group}`) ** 2 * SMALL_DESKS)]?.push(bug);
  return desks.map((desk, number) => arrivals(desk, number % 3 === 2 ? "text" : "dated"));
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
