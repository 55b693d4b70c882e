import type { Queryable } from "@/lib/db/client";
import { type PostingFigures, postingFigures } from "@/lib/db/queries/desk-checks";
import type { Metrics } from "@/lib/gates/measurement";
import { respinHoursOf } from "@/lib/gates/size";
import { type Verdict, verdictOf } from "@/lib/gates/thresholds";
import { measureIfQuick } from "./measure-postings";
import { loadOwnThresholds, type OwnThresholds, thresholdsFor } from "./thresholds";

export function metricsOf({ metrics, version, postedAt, previousAt }: PostingFigures): Metrics {
  const previous = { version: version - 1, date: previousAt };
  return { ...metrics, respinHours: respinHoursOf({ version, date: postedAt }, [previous]) };
}

export function verdictUnder(figures: PostingFigures, own: OwnThresholds): Verdict {
  return verdictOf(metricsOf(figures), thresholdsFor(figures.subsystems, own), figures.overruled);
}

/** For lists. A posting that is not checked yet is left out. Not for use inside a transaction. */
export async function deskVerdicts(db: Queryable, postingIds: number[]): Promise<Map<number, Verdict>> {
  if (postingIds.length === 0) return new Map();
  await measureIfQuick(db, postingIds);
  const [all, own] = await Promise.all([postingFigures(db, { ids: postingIds }), loadOwnThresholds(db)]);
  return new Map(all.filter(({ metrics }) => metrics).map((figures) => [figures.id, verdictUnder(figures, own)]));
}
