/**
 * Writes what the parser knows from evidence: generic helpers, functions' subsystems, and the weights that route a crash.
 * Usage: npx tsx training/parser.ts KERNEL-TREE BUGS.jsonl.gz   (only bugs whose "split" is "train" are read)
 */
import { writeFileSync } from "node:fs";
import { stemOf } from "@/lib/crash/name-families";
import { parseCrashes } from "@/lib/crash/parse";
import { findHelpers } from "./find-helpers";
import { functionHomes } from "./function-homes";
import { readDefinitions } from "./kernel-index";
import { fitRouteWeights } from "./route-weights";
import { readTrainingBugs } from "./training-bugs";

function save(path: string, model: object): void {
  writeFileSync(new URL(`../lib/${path}.model.json`, import.meta.url), `${JSON.stringify(model, null, 1)}\n`);
}

const [tree, bugsPath] = process.argv.slice(2);
if (!tree || !bugsPath) throw new Error("Give a kernel's source tree, and a JSON Lines file of syzbot's bugs.");
const bugs = readTrainingBugs(bugsPath);
const definitions = readDefinitions(tree);
const frames = bugs.flatMap(({ report }) => parseCrashes(report)[0]?.stacks ?? []).flatMap((stack) => stack.frames);
const crashed = new Map(
  frames.flatMap(({ function: name, inline, file }) => (file && !inline ? [[stemOf(name), file]] : [])),
);
save("crash/helpers", findHelpers(definitions));
save("subsystem/functions", functionHomes(definitions, crashed));
// This process parses with the helpers that it started with, so run it again after they have changed.
save("subsystem/route", fitRouteWeights(bugs));
