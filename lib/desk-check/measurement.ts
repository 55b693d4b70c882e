export const GATE_NAMES = [
  "clones",
  "dead-code",
  "casts",
  "message-diff",
  "size",
  "uapi",
  "tests",
  "hidden-text",
] as const;
export type GateName = (typeof GATE_NAMES)[number];

export const METRIC_NAMES = [
  "cloneLines",
  "clonePercent",
  "cloneCopies",
  "deadCode",
  "casts",
  "messageMismatches",
  "patches",
  "addedLines",
  "fileGrowth",
  "respinHours",
  "uapiChanges",
  "hiddenLines",
  "reorderedLines",
] as const;
export type MetricName = (typeof METRIC_NAMES)[number];

/** Stands in `file` when the evidence is in a patch's message, whose title is line 1. */
export const COMMIT_MESSAGE = "commit message";

export type Place = {
  /** The patch whose diff shows the line. Null for a line that only the kernel tree shows. */
  patch: number | null;
  file: string;
  /** Counted in the file as that patch leaves it, or as the patch found it when `removed` is set. */
  line: number;
  removed?: true;
};

export type Evidence = Place & {
  /** The last line, when the evidence is a stretch of code. */
  endLine?: number;
  message: string;
  /** Set when this only restates a figure, and so is worth showing only if that figure crosses a threshold. */
  metric?: MetricName;
};

export type CodeCopy = Place & { routine: string | null; lines: { number: number; text: string }[] };
export type ClonePair = { original: CodeCopy; copy: CodeCopy };

/** A figure is missing when it could not be measured. */
export type Metrics = Partial<Record<MetricName, number>>;

/** What one gate found. It knows nothing of thresholds, so those can change without a new run. */
export type Measurement = { summary: string; metrics: Metrics; evidence: Evidence[]; clones?: ClonePair[] };

export type Measurements = Record<GateName, Measurement>;

export function describeEvidence({ file, line, message }: Evidence): string {
  return `${file}:${line}: ${message}`;
}

/** Such evidence has a place only because all evidence does. */
export function isOfWholeSeries({ metric }: Evidence): boolean {
  return metric !== undefined && metric !== "fileGrowth";
}
