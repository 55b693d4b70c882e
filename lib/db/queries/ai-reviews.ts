import type { Reviewed } from "@/lib/cost/ai-reviewer";
import { NO_SUBSYSTEM } from "@/lib/cost/subsystem-shares";
import { SASHIKO, SASHIKO_ADDRESS } from "@/lib/series/sashiko";
import type { Queryable } from "../client";
import { read } from "../read";

export type ReviewFilter = { isSample: boolean; reviewer?: string; subsystem?: string };

/** A null reviewer or subsystem is the total over them. */
export type ReviewGroup = Omit<Reviewed, "entries"> & {
  reviewer: string | null;
  subsystem: string | null;
  entryIds: number[];
};

export type AiReviews = { groups: ReviewGroup[]; allReviewers: string[]; allSubsystems: string[] };

/** A reviewer has reviewed a posting when it made a finding, ran up a cost, or wrote that it found nothing. */
export async function addUpAiReviews(
  db: Queryable,
  { isSample, reviewer, subsystem }: ReviewFilter,
): Promise<AiReviews> {
  const [reviews] = await read<AiReviews>(db)`
    WITH claim AS (
      SELECT f.*, lower("authorName") AS key, minutes FROM "Finding" f LEFT JOIN (
        SELECT "findingId", sum(minutes) AS minutes FROM "CostEntry" JOIN "FindingVerdict" v ON v.id = "findingVerdictId" GROUP BY 1
      ) AS checking ON "findingId" = f.id WHERE "byAi"
    ), work AS (
      SELECT "postingId", ${SASHIKO}::text AS name, 0 AS rank, NULL::int AS "entryId" FROM "Message" WHERE role = 'reply' AND starts_with("fromAddress", ${SASHIKO_ADDRESS})
      UNION ALL SELECT "postingId", "authorName", id, NULL FROM claim
      UNION ALL SELECT "postingId", COALESCE("spentBy", 'Unnamed'), NULL, id FROM "CostEntry" WHERE activity = 'ai_review'
    ), spelling AS (
      SELECT lower(name) AS key, (array_agg(name ORDER BY rank))[1] AS name FROM (SELECT name, min(rank) AS rank FROM work GROUP BY 1) AS names GROUP BY 1
    ), review AS (
      SELECT own.*, spelling.name, COALESCE(NULLIF(p.subsystems, '{}'), ARRAY[${NO_SUBSYSTEM}::text]) AS subsystems
      FROM (SELECT "postingId", lower(name) AS key, array_remove(array_agg("entryId"), NULL) AS "entryIds" FROM work GROUP BY 1, 2) AS own
      JOIN spelling USING (key) JOIN "Posting" p ON p.id = "postingId" JOIN "Series" s ON s.id = "seriesId" WHERE "isSample" = ${isSample}
    ), chosen AS (
      SELECT * FROM review WHERE key = lower(COALESCE(${reviewer || null}::text, key)) AND (${!subsystem} OR ${subsystem ?? ""} = ANY(subsystems))
    ), member AS (
      SELECT "postingId", key, "entryIds", ARRAY[NULL, NULL]::text[] AS "group" FROM chosen
      UNION ALL SELECT "postingId", key, "entryIds", ARRAY[name, own]
      FROM chosen, unnest(NULL::text || subsystems) AS own WHERE own IS NULL OR own = COALESCE(${subsystem || null}::text, own)
    ), claims AS (
      SELECT "group", json_agg(alike) AS claims FROM (
        SELECT "group", verdict, "findingClass", "suggestedClass", "preExisting", count(*) AS count, sum(minutes) AS "checkingMinutes"
        FROM member JOIN claim USING ("postingId", key) GROUP BY 1, 2, 3, 4, 5) AS alike GROUP BY 1
    ), sampled AS (
      -- A claim may repeat a finding on another version, which then belongs to the sample too.
      SELECT "group", id, bool_or(repeated) AS repeated FROM (
        SELECT "group", id, false AS repeated FROM member JOIN "Finding" USING ("postingId") WHERE NOT "byAi"
        UNION ALL SELECT "group", "sameAsId", true FROM member JOIN claim USING ("postingId", key) WHERE "sameAsId" IS NOT NULL
      ) AS found GROUP BY 1, 2
    ), human AS (
      SELECT "group", json_agg(alike) AS human FROM (
        SELECT "group", "findingClass", count(*) AS count, count(*) FILTER (WHERE repeated) AS reproduced
        FROM sampled JOIN "Finding" USING (id) WHERE NOT "byAi" AND verdict <> 'false' GROUP BY 1, 2) AS alike GROUP BY 1
    ), reviewed AS (
      SELECT "group", count(*) FILTER (WHERE COALESCE(place, 1) = 1) AS postings, count(*) FILTER (WHERE place = 1) AS "costedPostings",
        array_remove(array_agg(id), NULL) AS "entryIds"
      FROM member LEFT JOIN unnest("entryIds") WITH ORDINALITY AS entry(id, place) ON true GROUP BY 1
    ) SELECT ARRAY(SELECT DISTINCT name FROM review) AS "allReviewers", ARRAY(SELECT DISTINCT unnest(subsystems) FROM review) AS "allSubsystems",
      ARRAY(SELECT to_json(one) FROM (
        SELECT "group"[1] AS reviewer, "group"[2] AS subsystem, postings, "costedPostings", "entryIds",
          COALESCE(claims, '[]') AS claims, COALESCE(human, '[]') AS human
        FROM reviewed LEFT JOIN claims USING ("group") LEFT JOIN human USING ("group") ORDER BY "group") AS one) AS groups`;
  return reviews as AiReviews;
}
