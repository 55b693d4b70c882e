import { countOf, formatCount } from "@/lib/text/count";
import { type FileGrowth, growthByFile } from "./file-growth";
import type { GateInput } from "./input";
import { COMMIT_MESSAGE, type Evidence, type Measurement, type Measurements } from "./measurement";

function growthOf({ added, removed }: FileGrowth): number {
  return added - removed;
}

export function measureSize(input: GateInput, generated: string[]): Measurement {
  const { patches } = input;
  const files = growthByFile(input);
  const addedLines = files.reduce((sum, { added }) => sum + added, 0);
  const removedLines = files.reduce((sum, { removed }) => sum + removed, 0);
  const [largest] = files.toSorted((a, b) => growthOf(b) - growthOf(a));
  const fileGrowth = Math.max(largest ? growthOf(largest) : 0, 0);

  const patchCount = countOf(patches.length, "patch", "patches");
  const opening = { patch: patches[0]?.index ?? null, file: COMMIT_MESSAGE, line: 1 };
  const evidence: Evidence[] = [{ ...opening, metric: "patches", message: `The series has ${patchCount}.` }];
  if (largest) {
    evidence.push(
      { ...largest.place, metric: "addedLines", message: `The series adds ${countOf(addedLines, "line")}.` },
      { ...largest.place, metric: "fileGrowth", message: `This file grows by ${countOf(fileGrowth, "line")}.` },
    );
  }
  if (generated[0]) {
    const message = `${countOf(generated.length, "generated file")}, such as this one, ${generated.length === 1 ? "is" : "are"} left out of size, clones, dead code and casts.`;
    evidence.push({ patch: null, file: generated[0], line: 1, message });
  }
  return {
    summary: `${patchCount}, ${countOf(files.length, "file")}, ${countOf(addedLines, "line")} added and ${formatCount(removedLines)} removed.`,
    metrics: { patches: patches.length, addedLines, fileGrowth },
    evidence,
  };
}

export type DatedVersion = { version: number; date: Date | null };

/** Hours since the latest posting of a lower version. A resend of the same version is no respin. */
export function respinHoursOf(posting: DatedVersion, series: DatedVersion[]): number | undefined {
  const sentAt = posting.date?.getTime() ?? Number.NaN;
  const earlier = series.flatMap(({ version, date }) =>
    date && version < posting.version && date.getTime() <= sentAt ? [date.getTime()] : [],
  );
  // Rounded down, so that 23.99 hours does not read as 24.
  return earlier.length > 0 ? Math.floor((sentAt - Math.max(...earlier)) / 360_000) / 10 : undefined;
}

/** netdev asks authors to wait this long. It is worth a note, but maintainers often ask for a quick respin. */
const QUICK_RESPIN_HOURS = 24;

const describeRespin = (hours: number): string => `This version came ${countOf(hours, "hour")} after the one before.`;

export function respinNote(hours: number | undefined): string | null {
  return hours !== undefined && hours < QUICK_RESPIN_HOURS ? describeRespin(hours) : null;
}

/** Added after measuring, because an earlier version may arrive, or be joined to the series, at any time. */
export function withRespin(measurements: Measurements, respinHours: number | undefined): Measurements {
  if (respinHours === undefined) return measurements;
  const { summary, metrics, evidence } = measurements.size;
  const message = describeRespin(respinHours);
  const respin: Evidence = {
    patch: evidence[0]?.patch ?? null,
    file: COMMIT_MESSAGE,
    line: 1,
    metric: "respinHours",
    message,
  };
  const noted = respinNote(respinHours) ? `${summary} ${message}` : summary;
  return {
    ...measurements,
    size: { summary: noted, metrics: { ...metrics, respinHours }, evidence: [...evidence, respin] },
  };
}
