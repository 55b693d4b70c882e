import type { MatchAnswer, Queryable } from "../client";
import { read } from "../read";

export type RivalRow = {
  patchId: number;
  otherPatchId: number;
  otherSeriesId: number;
  probability: number;
};

const MOST_ROWS = 300;

/** Other series' patches that may be for the same bug as one of this series', the likeliest first. */
export function rivalRows(db: Queryable, seriesId: number): Promise<RivalRow[]> {
  return read<RivalRow>(db)`
    SELECT patch.id AS "patchId", other.id AS "otherPatchId", theirs."seriesId" AS "otherSeriesId", pair.probability
    FROM "Posting" ours JOIN "Patch" patch ON patch."postingId" = ours.id, LATERAL (
      SELECT "otherPatchId" AS id, probability FROM "RivalSuggestion" WHERE "patchId" = patch.id
      UNION ALL SELECT "patchId", probability FROM "RivalSuggestion" WHERE "otherPatchId" = patch.id
    ) AS pair JOIN "Patch" other ON other.id = pair.id JOIN "Posting" theirs ON theirs.id = other."postingId"
    WHERE ours."seriesId" = ${seriesId} AND ours.kind = 'patches' AND theirs."seriesId" <> ${seriesId}
      -- A series that carries the other's patch builds on it.
      AND NOT EXISTS (
        SELECT FROM "Patch" copy JOIN "Posting" held ON held.id = copy."postingId"
        WHERE copy."titleKey" = other."titleKey" AND copy."authorKey" = other."authorKey" AND held.id = ours.id)
    ORDER BY pair.probability DESC, other.id DESC, patch.id DESC LIMIT ${MOST_ROWS}`;
}

export type RivalAnswer = { otherSeriesId: number; answer: MatchAnswer; actorName: string };

/** The last word on each series that someone has compared with this one. */
export function rivalAnswers(db: Queryable, seriesId: number): Promise<RivalAnswer[]> {
  return read<RivalAnswer>(db)`
    SELECT DISTINCT ON (theirs."seriesId") theirs."seriesId" AS "otherSeriesId", said.answer::text, said."actorName"
    FROM "Posting" ours JOIN "MatchDecision" said ON said."postingId" = ours.id
    JOIN "Posting" theirs ON theirs.id = said."otherPostingId"
    WHERE ours."seriesId" = ${seriesId} AND theirs."seriesId" <> ${seriesId} ORDER BY theirs."seriesId", said.id DESC`;
}
