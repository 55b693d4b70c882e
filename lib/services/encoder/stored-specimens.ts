import type { Queryable } from "@/lib/db/client";
import { matchInputs } from "@/lib/db/queries/match-inputs";
import type { Specimen } from "@/lib/similarity/specimen";
import { loadSpecimens } from "../duplicates/load-specimens";

/** The export and the embeddings job both read bugs here, so that training and inference see the same text. */
export async function storedSpecimens(db: Queryable, bugIds: number[]): Promise<Map<number, Specimen>> {
  const bugs = await matchInputs(db, bugIds);
  const specimens = await loadSpecimens(db, bugs);
  return new Map(bugs.map(({ id }, at) => [id, specimens[at] as Specimen]));
}
