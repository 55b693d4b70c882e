import type { Queryable } from "@/lib/db/client";
import { type PostingFigures, postingFigures } from "@/lib/db/queries/desk-checks";
import type { Metrics } from "@/lib/desk-check/measurement";
import { respinHoursOf } from "@/lib/desk-check/size";
import { type DeskResult, resultOf } from "@/lib/desk-check/thresholds";
import { loadOwnThresholds, type OwnThresholds, thresholdsFor } from "./thresholds";

export function metricsOf({ metrics, version, postedAt, previousAt }: PostingFigures): Metrics {
  const previous = { version: version - 1, date: previousAt };
  return { ...metrics, respinHours: respinHoursOf({ version, date: postedAt }, [previous]) };
}

export function resultUnder(figures: PostingFigures, own: OwnThresholds): DeskResult {
  return resultOf(metricsOf(figures), thresholdsFor(figures.subsystems, own), figures.overruled);
}

/** A posting that is not checked yet is left out. */
export async function deskResults(db: Queryable, postingIds: number[]): Promise<Map<number, DeskResult>> {
  const [all, own] = await Promise.all([postingFigures(db, { ids: postingIds }), loadOwnThresholds(db)]);
  return new Map(all.filter(({ metrics }) => metrics).map((figures) => [figures.id, resultUnder(figures, own)]));
}
