import { measureCasts } from "./casts";
import { measureClones } from "./clones";
import { measureDeadCode } from "./dead-code";
import { withoutGenerated } from "./generated";
import { measureHiddenText } from "./hidden-text";
import type { GateInput } from "./input";
import type { Measurement, Measurements } from "./measurement";
import { measureMessageDiff } from "./message-diff";
import { readSeriesCode } from "./series-code";
import { measureSize } from "./size";
import { measureTests } from "./tests";
import { measureUapi } from "./uapi";

/** Raise this when a gate's findings change: stored measurements of an older version are made again. */
export const GATES_VERSION = 4;

/** A gate's figures count everything; only its list is cut. */
export const MAX_EVIDENCE = 200;

function capped(measurement: Measurement): Measurement {
  if (measurement.evidence.length <= MAX_EVIDENCE) return measurement;
  const summary = `${measurement.summary} The first ${MAX_EVIDENCE} are listed.`;
  return { ...measurement, summary, evidence: measurement.evidence.slice(0, MAX_EVIDENCE) };
}

/** Runs every gate. `judge` turns the measurements into a result. */
export function measure(input: GateInput): Measurements {
  const code = readSeriesCode(input);
  const { handwritten, generated } = withoutGenerated(input);
  const written = handwritten === input ? code : readSeriesCode(handwritten);
  return {
    clones: capped(measureClones(written)),
    "dead-code": capped(measureDeadCode(written)),
    casts: capped(measureCasts(written)),
    "message-diff": capped(measureMessageDiff(code)),
    size: measureSize(handwritten, generated),
    uapi: capped(measureUapi(code)),
    tests: capped(measureTests(input)),
    "hidden-text": capped(measureHiddenText(input)),
  };
}
