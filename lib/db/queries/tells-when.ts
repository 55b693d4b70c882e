import { Prisma } from "../client";

/**
 * Whether a row of "Report" says when its bug was seen. The day that an undated one was imported does only for a local
 * report, and only until a source calls the bug fixed or closed.
 */
export const TELLS_WHEN = Prisma.sql`(dated OR ("outsideId" = '' AND NOT EXISTS (
  SELECT FROM "Evidence" fact WHERE fact."bugId" = "Report"."bugId"
    AND (fact.kind = 'closed' OR (fact.kind = 'fix' AND fact.basis IN ('merged', 'dashboard'))) OFFSET 0
)))`;
