import { z } from "zod";
import type { Queryable } from "@/lib/db/client";
import { type AnsweredSuggestion, countAnswers, listAnswers } from "@/lib/db/queries/suggestions";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";

export type RecordBand = {
  /** From 1, the least likely. */
  band: number;
  from: number;
  to: number;
  accepted: number;
  rejected: number;
  /** The mean probability of the answered suggestions: the share that should be accepted if the ranker is right. */
  expectedShare: number | null;
  acceptedShare: number | null;
};

const BAND_STARTS = [0, 0.2, 0.4, 0.6, 0.8];

export const answerFields = { band: z.coerce.number().int().min(1).max(BAND_STARTS.length).optional() };

/** How often people here accepted the ranker's suggestions. Undone decisions and sample data do not count. */
export async function rankerRecord(db: Queryable): Promise<RecordBand[]> {
  const counts = await countAnswers(db, BAND_STARTS);
  return BAND_STARTS.map((from, at) => {
    const [yes, no] = [true, false].map((answer) =>
      counts.find(({ band, accepted }) => band === at + 1 && accepted === answer),
    );
    const [accepted, rejected] = [yes?.count ?? 0, no?.count ?? 0];
    const shareOf = (amount: number): number | null => (accepted + rejected ? amount / (accepted + rejected) : null);
    return {
      band: at + 1,
      from,
      to: BAND_STARTS[at + 1] ?? 1,
      accepted,
      rejected,
      expectedShare: shareOf((yes?.probabilitySum ?? 0) + (no?.probabilitySum ?? 0)),
      acceptedShare: shareOf(accepted),
    };
  });
}

/** The decisions behind the record. A caller that has read the record passes it. */
export async function answeredSuggestions(
  db: Queryable,
  { band, ...paging }: { band?: number } & Paging,
  record?: RecordBand[],
): Promise<Page<AnsweredSuggestion>> {
  const bands = (record ?? (await rankerRecord(db))).filter((row) => row.band === (band ?? row.band));
  const total = bands.reduce((sum, { accepted, rejected }) => sum + accepted + rejected, 0);
  return pageOf(await listAnswers(db, BAND_STARTS, { band, ...sliceOf(paging) }), total, paging);
}
