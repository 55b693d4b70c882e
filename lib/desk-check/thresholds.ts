import { formatCount } from "@/lib/text/count";
import { type GateName, METRIC_NAMES, type MetricName, type Metrics } from "./measurement";

export type GateStatus = "pass" | "warn" | "fail";
export type DeskResult = "pass" | "warn" | "return";

/** Null switches that level off. */
export type Threshold = { warn: number | null; fail: number | null };
export type Thresholds = Record<MetricName, Threshold>;

type MetricRule = Threshold & {
  gate: GateName;
  label: string;
  /** A figure crosses its threshold by reaching it, unless less is worse: then by staying under it. */
  lessIsWorse?: true;
};

export const METRICS: Record<MetricName, MetricRule> = {
  cloneLines: { gate: "clones", label: "Repeated lines", warn: 5, fail: null },
  clonePercent: { gate: "clones", label: "Repeated share of added code, %", warn: null, fail: 30 },
  cloneCopies: { gate: "clones", label: "Copies of one routine", warn: null, fail: 5 },
  deadCode: { gate: "dead-code", label: "Pieces of dead code", warn: 1, fail: 5 },
  casts: { gate: "casts", label: "Needless casts", warn: 1, fail: 5 },
  messageMismatches: { gate: "message-diff", label: "Disagreements with the diff", warn: 1, fail: 4 },
  // Over 15 patches is netdev's written limit.
  patches: { gate: "size", label: "Patches", warn: 16, fail: null },
  addedLines: { gate: "size", label: "Added lines", warn: 2000, fail: null },
  fileGrowth: { gate: "size", label: "Growth of one file, lines", warn: 1000, fail: null },
  respinHours: { gate: "size", label: "Hours since the previous version", warn: null, fail: null, lessIsWorse: true },
  uapiChanges: { gate: "uapi", label: "Changes to the userspace API", warn: 1, fail: null },
  hiddenLines: { gate: "hidden-text", label: "Lines with hidden characters", warn: 1, fail: null },
  reorderedLines: { gate: "hidden-text", label: "Added lines with direction marks", warn: null, fail: 1 },
};

export function thresholdsFrom(pick: (metric: MetricName) => Threshold): Thresholds {
  return Object.fromEntries(METRIC_NAMES.map((metric) => [metric, pick(metric)])) as Thresholds;
}

export const DEFAULT_THRESHOLDS = thresholdsFrom((metric) => ({
  warn: METRICS[metric].warn,
  fail: METRICS[metric].fail,
}));

/** A figure that crossed a threshold. */
export type Crossing = { metric: MetricName; value: number; threshold: number; status: "warn" | "fail" };

export function crossingsOf(metrics: Metrics, thresholds: Thresholds): Crossing[] {
  return METRIC_NAMES.flatMap((metric) => {
    const value = metrics[metric];
    for (const status of ["fail", "warn"] as const) {
      const threshold = thresholds[metric][status];
      if (value === undefined || threshold === null) continue;
      if (METRICS[metric].lessIsWorse ? value < threshold : value >= threshold)
        return [{ metric, value, threshold, status }];
    }
    return [];
  });
}

export function describeCrossing({ metric, value, threshold, status }: Crossing): string {
  const rule = `${status === "fail" ? "returns" : "warns"} ${METRICS[metric].lessIsWorse ? "under" : "from"}`;
  return `${METRICS[metric].label}: ${formatCount(value)} (${rule} ${formatCount(threshold)})`;
}

export function statusOf(crossings: Crossing[]): GateStatus {
  if (crossings.some(({ status }) => status === "fail")) return "fail";
  return crossings.length > 0 ? "warn" : "pass";
}

/** The result from the figures alone. An overruled gate counts as passed. */
export function resultOf(metrics: Metrics, thresholds: Thresholds, overruled: readonly string[] = []): DeskResult {
  const status = statusOf(
    crossingsOf(metrics, thresholds).filter(({ metric }) => !overruled.includes(METRICS[metric].gate)),
  );
  return status === "fail" ? "return" : status;
}

/** For a posting that touches several subsystems with thresholds of their own: whichever is crossed first. */
export function strictest(all: Thresholds[]): Thresholds {
  if (all.length <= 1) return all[0] ?? DEFAULT_THRESHOLDS;
  return thresholdsFrom((metric) => {
    const first = (level: keyof Threshold): number | null => {
      const set = all.flatMap((thresholds) => thresholds[metric][level] ?? []);
      return set.length > 0 ? (METRICS[metric].lessIsWorse ? Math.max : Math.min)(...set) : null;
    };
    return { warn: first("warn"), fail: first("fail") };
  });
}
