import { type FileGrowth, growthByFile } from "./file-growth";
import type { GateInput } from "./input";
import { COMMIT_MESSAGE, counted, type Evidence, type Measurement } from "./measurement";

function growthOf({ added, removed }: FileGrowth): number {
  return added - removed;
}

export function measureSize(input: GateInput): Measurement {
  const { patches, hoursSincePreviousVersion } = input;
  const files = growthByFile(input);
  const addedLines = files.reduce((sum, { added }) => sum + added, 0);
  const removedLines = files.reduce((sum, { removed }) => sum + removed, 0);
  const [largest] = files.toSorted((a, b) => growthOf(b) - growthOf(a));
  const fileGrowth = Math.max(largest ? growthOf(largest) : 0, 0);
  // Rounded down, so that 23.99 hours does not read as 24.
  const respinHours = hoursSincePreviousVersion === null ? undefined : Math.floor(hoursSincePreviousVersion * 10) / 10;

  const patchCount = counted(patches.length, "patch", "patches");
  const opening = { patch: patches[0]?.index ?? null, file: COMMIT_MESSAGE, line: 1 };
  const evidence: Evidence[] = [{ ...opening, metric: "patches", message: `The series has ${patchCount}.` }];
  if (largest) {
    evidence.push(
      { ...largest.place, metric: "addedLines", message: `The series adds ${counted(addedLines, "line")}.` },
      { ...largest.place, metric: "fileGrowth", message: `This file grows by ${counted(fileGrowth, "line")}.` },
    );
  }
  if (respinHours !== undefined) {
    const message = `This version came ${counted(respinHours, "hour")} after the one before.`;
    evidence.push({ ...opening, metric: "respinHours", message });
  }
  return {
    summary: `${patchCount}, ${counted(files.length, "file")}, ${counted(addedLines, "line")} added and ${removedLines.toLocaleString("en-US")} removed.`,
    metrics: { patches: patches.length, addedLines, fileGrowth, respinHours },
    evidence,
  };
}
