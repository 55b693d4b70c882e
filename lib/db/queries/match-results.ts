import { rowsOf } from "../bulk";
import type { FixSuggestion, Queryable, RivalSuggestion } from "../client";
import { recordLikelyFixes } from "./record-events";

export type NewFixSuggestion = Omit<FixSuggestion, "createdAt">;
export type NewRivalSuggestion = Omit<RivalSuggestion, "createdAt">;

// A suggestion that is found again keeps its row, so that nobody is told of it twice. What it names may have been
// deleted while it was being ranked.

async function saveFixes(db: Queryable, found: NewFixSuggestion[]): Promise<void> {
  if (found.length === 0) return;
  await db.$executeRaw`
    INSERT INTO "FixSuggestion" ("bugId", "patchId", probability)
    SELECT "bugId", "patchId", probability FROM ${rowsOf("FixSuggestion", found)}
    WHERE EXISTS (SELECT FROM "Bug" WHERE id = "bugId" OFFSET 0) AND EXISTS (SELECT FROM "Patch" WHERE id = "patchId" OFFSET 0)
    ON CONFLICT ("bugId", "patchId") DO UPDATE SET probability = EXCLUDED.probability`;
  await recordLikelyFixes(
    db,
    found.map(({ bugId }) => bugId),
  );
}

/** The bugs were compared with the patches up to `lastPatchId`. Later ones will find the bugs in their turn. */
export async function replaceFixesOfBugs(
  db: Queryable,
  bugIds: number[],
  lastPatchId: number,
  found: NewFixSuggestion[],
): Promise<void> {
  if (bugIds.length === 0 || lastPatchId === 0) return;
  await db.$executeRaw`
    DELETE FROM "FixSuggestion" WHERE "bugId" = ANY(${bugIds}::int[]) AND "patchId" <= ${lastPatchId}
      AND ("bugId", "patchId") NOT IN (SELECT "bugId", "patchId" FROM ${rowsOf("FixSuggestion", found)})`;
  await saveFixes(db, found);
}

export async function replaceMatchesOfPatches(
  db: Queryable,
  patchIds: number[],
  fixes: NewFixSuggestion[],
  rivals: NewRivalSuggestion[],
): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "FixSuggestion" WHERE "patchId" = ANY(${patchIds}::int[])
      AND ("bugId", "patchId") NOT IN (SELECT "bugId", "patchId" FROM ${rowsOf("FixSuggestion", fixes)})`;
  await saveFixes(db, fixes);
  await db.$executeRaw`
    DELETE FROM "RivalSuggestion" WHERE "patchId" = ANY(${patchIds}::int[])
      AND ("patchId", "otherPatchId") NOT IN (SELECT "patchId", "otherPatchId" FROM ${rowsOf("RivalSuggestion", rivals)})`;
  if (rivals.length === 0) return;
  await db.$executeRaw`
    INSERT INTO "RivalSuggestion" ("patchId", "otherPatchId", probability)
    SELECT "patchId", "otherPatchId", probability FROM ${rowsOf("RivalSuggestion", rivals)}
    WHERE EXISTS (SELECT FROM "Patch" WHERE id = "otherPatchId" OFFSET 0)
    ON CONFLICT ("patchId", "otherPatchId") DO UPDATE SET probability = EXCLUDED.probability`;
}
