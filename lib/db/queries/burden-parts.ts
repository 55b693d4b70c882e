import { rowsOf } from "../bulk";
import type { BurdenPart, Queryable } from "../client";
import { anyId, read } from "../read";
import { COSTING_VERSION } from "./data-version";

/** Raise it when lib/cost changes what a series' parts would be. */
const RULES_VERSION = 1;

export type OutdatedSeries = Pick<BurdenPart, "seriesId" | "kind" | "isSample" | "fingerprint">;

/** The series that have changed since their parts were made. */
export function outdatedSeries(db: Queryable, limit: number): Promise<OutdatedSeries[]> {
  return read<OutdatedSeries>(db)`
    WITH written AS (
      SELECT "seriesId", count(*) AS count, sum(xid::text::bigint) AS sum FROM (
        SELECT "seriesId", xmin AS xid FROM public."Posting"
        UNION ALL SELECT "seriesId", r.xmin FROM public."Review" r JOIN public."Posting" p ON p.id = "postingId"
        UNION ALL SELECT "seriesId", e.xmin FROM public."CostEntry" e JOIN public."Posting" p ON p.id = "postingId"
      ) AS every_row GROUP BY 1
    ) SELECT s.id AS "seriesId", s.kind, s."isSample", now.fingerprint
    FROM public."Series" s JOIN written ON written."seriesId" = s.id
    LEFT JOIN public."BurdenPart" part ON part."postingId" = "latestPostingId" AND position = 0,
    LATERAL (SELECT concat_ws(' ', ${RULES_VERSION}::int, (SELECT left(${COSTING_VERSION}, 12)), s.id, s.xmin, count, sum) AS fingerprint) AS now
    WHERE part.fingerprint IS DISTINCT FROM now.fingerprint LIMIT ${limit}`;
}

/** A posting may have come from another series, or have been folded into another posting since it was read. */
export async function replaceParts(
  db: Queryable,
  seriesIds: number[],
  parts: Record<string, unknown>[],
): Promise<void> {
  const postingIds = parts.map(({ postingId }) => postingId as number);
  await db.$executeRaw`
    WITH removed AS (DELETE FROM "BurdenPart" WHERE "seriesId" = ${anyId(seriesIds)} OR "postingId" = ${anyId(postingIds)} RETURNING 1)
    INSERT INTO "BurdenPart" SELECT part.* FROM ${rowsOf("BurdenPart", parts)} AS part JOIN "Posting" p ON p.id = "postingId"
    WHERE (SELECT count(*) FROM removed) >= 0 FOR KEY SHARE OF p`;
}
