import type { Queryable } from "@/lib/db/client";
import { countAnswers } from "@/lib/db/queries/suggestions";

export type RecordBand = {
  from: number;
  to: number;
  accepted: number;
  rejected: number;
  /** The mean probability of the answered suggestions: the share that should be accepted if the ranker is right. */
  expectedShare: number | null;
  acceptedShare: number | null;
};

const BAND_STARTS = [0, 0.2, 0.4, 0.6, 0.8];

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
      from,
      to: BAND_STARTS[at + 1] ?? 1,
      accepted,
      rejected,
      expectedShare: shareOf((yes?.probabilitySum ?? 0) + (no?.probabilitySum ?? 0)),
      acceptedShare: shareOf(accepted),
    };
  });
}
