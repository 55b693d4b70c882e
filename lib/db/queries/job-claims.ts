import type { Queryable } from "../client";

/** A worker that has not renewed its claim for this long counts as dead. */
export const CLAIM_SECONDS = 45;

export type Claim = { work: string; holder: string };

/** Takes or renews a claim, by the database's clock. False while another worker holds it. */
export async function holdClaim(db: Queryable, { work, holder }: Claim): Promise<boolean> {
  const held = await db.$executeRaw`
    INSERT INTO "JobClaim" AS claim (work, holder, "heldUntil")
    VALUES (${work}, ${holder}, now() + ${CLAIM_SECONDS}::int * interval '1 second')
    ON CONFLICT (work) DO UPDATE SET holder = EXCLUDED.holder, "heldUntil" = EXCLUDED."heldUntil"
    WHERE claim.holder = EXCLUDED.holder OR claim."heldUntil" < now()`;
  return held > 0;
}
