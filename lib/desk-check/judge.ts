import { GATE_NAMES, type GateName, type Measurement, type Measurements, type Metrics } from "./measurement";
import {
  crossingsOf,
  DEFAULT_THRESHOLDS,
  type DeskResult,
  describeCrossing,
  type GateStatus,
  resultOf,
  statusOf,
  type Thresholds,
} from "./thresholds";

export const UNCHECKED =
  "This is not a review. Spec conformance, security, design and the truth of comments are unchecked.";

export type GateResult = Measurement & {
  name: GateName;
  status: GateStatus;
  /** The thresholds that were crossed, in words. */
  reasons: string[];
};

export type DeskCheck = { verdict: DeskResult; gates: GateResult[] };

/** Stands for a new gate in a stored check, until the posting is measured again. */
const NOT_MEASURED: Measurement = { summary: "Not measured yet.", metrics: {}, evidence: [] };

export function allMetrics(measurements: Measurements): Metrics {
  return Object.assign({}, ...GATE_NAMES.map((name) => (measurements[name] ?? NOT_MEASURED).metrics));
}

/** An overruled gate keeps its status and evidence, and no longer counts towards the result. */
export function judge(
  measurements: Measurements,
  thresholds: Thresholds = DEFAULT_THRESHOLDS,
  overruled: readonly string[] = [],
): DeskCheck {
  const gates = GATE_NAMES.map((name) => {
    const measurement = measurements[name] ?? NOT_MEASURED;
    const crossings = crossingsOf(measurement.metrics, thresholds);
    return {
      name,
      status: statusOf(crossings),
      ...measurement,
      reasons: crossings.map(describeCrossing),
      evidence: measurement.evidence.filter(
        ({ metric }) => !metric || crossings.some((crossed) => crossed.metric === metric),
      ),
    };
  });
  return { verdict: resultOf(allMetrics(measurements), thresholds, overruled), gates };
}
