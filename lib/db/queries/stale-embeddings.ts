import type { Queryable } from "../client";

export type StaleEmbedding = { bugId: number; fingerprint: string };

/** Bugs that have no embedding from this model of their present report, the newest first. */
export function staleEmbeddings(db: Queryable, model: string, limit: number): Promise<StaleEmbedding[]> {
  return db.$queryRaw<StaleEmbedding[]>`
    SELECT signature."bugId", signature.fingerprint
    FROM "BugSignature" signature LEFT JOIN "BugEmbedding" embedding USING ("bugId")
    WHERE embedding.model IS DISTINCT FROM ${model} OR embedding.fingerprint <> signature.fingerprint
    ORDER BY signature."bugId" DESC LIMIT ${limit}`;
}
