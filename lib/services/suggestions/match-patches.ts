import type { Database } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { patchInputs } from "@/lib/db/queries/match-inputs";
import {
  type NewFixSuggestion,
  type NewRivalSuggestion,
  replaceMatchesOfPatches,
} from "@/lib/db/queries/match-results";
import { mapInTurns } from "@/lib/services/take-turns";
import { profileOf } from "@/lib/suggestions/profile";
import { canBeRivals } from "@/lib/suggestions/rivalry";
import { DIFF_CHARACTERS, writtenSpecimen } from "@/lib/suggestions/specimen";
import { INDEX_LOCK, likeliest } from "./match-batch";
import type { StoredIndex } from "./stored-index";

/** As `matchBatch`, for the patches that follow the index's last. */
export async function matchPatches(db: Database, index: StoredIndex, patchIds: number[]): Promise<boolean> {
  const patches = await mapInTurns(await patchInputs(db, patchIds, DIFF_CHARACTERS), (patch) => ({
    ...patch,
    profile: profileOf(writtenSpecimen("patch", patch)),
  }));
  await index.load(patches.map(({ profile }) => profile));
  const fixes: NewFixSuggestion[] = [];
  const alike: NewRivalSuggestion[] = [];
  for (const { id: patchId, profile, isSample } of patches) {
    for (const { bug, probability } of likeliest(await index.rankFixes(profile, { isSample }))) {
      fixes.push({ bugId: bug, patchId, probability });
    }
    for (const { bug, probability } of likeliest(await index.rank(profile, "patch", { isSample }))) {
      alike.push({ patchId, otherPatchId: bug, probability });
    }
    await index.addPatch(patchId, profile, isSample);
  }
  index.lastPatchId = Math.max(...patchIds);

  const otherIds = alike.map(({ otherPatchId }) => otherPatchId);
  const others = otherIds.length > 0 ? await patchInputs(db, otherIds, 0) : [];
  const byId = new Map([...others, ...patches].map((patch) => [patch.id, patch]));
  const rivals = alike.filter(({ patchId, otherPatchId }) => {
    const [ours, theirs] = [byId.get(patchId), byId.get(otherPatchId)];
    return ours && theirs && canBeRivals(ours, theirs);
  });
  return exclusively(db, INDEX_LOCK, async (tx) => {
    if (!(await index.save(tx))) return false;
    await replaceMatchesOfPatches(tx, patchIds, fixes, rivals);
    return true;
  });
}
