import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { LabelledCrash } from "./route-weights";

export function readTrainingBugs(path: string): (LabelledCrash & { title: string })[] {
  const lines = gunzipSync(readFileSync(path)).toString().split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line)).filter(({ split }) => split === "train");
}
