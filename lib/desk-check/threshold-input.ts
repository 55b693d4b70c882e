import { z } from "zod";
import { Refusal } from "@/lib/errors";
import { METRIC_NAMES } from "./measurement";
import { DEFAULT_THRESHOLDS, METRICS, type Thresholds, thresholdsFrom } from "./thresholds";

const LEVEL = "must be a whole number from 1 to 1000000, or null for never";
const level = z.int(LEVEL).min(1, LEVEL).max(1_000_000, LEVEL).nullable().optional();
export const thresholdChangesSchema = z.partialRecord(
  z.enum(METRIC_NAMES),
  z.strictObject({ warn: level, fail: level }),
);

/** Checks thresholds from a file, a form or the database. What is left out keeps its default. */
export function readThresholds(value: unknown): Thresholds {
  const parsed = thresholdChangesSchema.safeParse(value);
  if (!parsed.success) {
    const { path = [], message = "" } = parsed.error.issues[0] ?? {};
    const hint = path.length === 2 ? "" : ` Write {"casts": {"warn": 1, "fail": 5}}, with ${METRIC_NAMES.join(", ")}.`;
    throw new Refusal("invalid_input", `${path.join(".") || "Thresholds"}: ${message}.${hint}`);
  }
  return thresholdsFrom((metric) => {
    const defaults = DEFAULT_THRESHOLDS[metric];
    const { warn = defaults.warn, fail = defaults.fail } = parsed.data[metric] ?? {};
    return { warn, fail };
  });
}

/** The thresholds that differ from the defaults, in the form that `readThresholds` takes. */
export function changedThresholds(thresholds: Thresholds): Partial<Thresholds> {
  const changed = METRIC_NAMES.filter(
    (metric) => thresholds[metric].warn !== METRICS[metric].warn || thresholds[metric].fail !== METRICS[metric].fail,
  );
  return Object.fromEntries(changed.map((metric) => [metric, thresholds[metric]]));
}
