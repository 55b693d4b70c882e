import { Prisma, type Queryable, type SimilarityToken } from "../client";

// Plain SQL, because Prisma turns a list of thousands of ids into as many parameters.

export async function tokenRows(db: Queryable, tokens: number[]): Promise<SimilarityToken[]> {
  // The driver parses one JSON text several times faster than it parses arrays.
  const [result] = await db.$queryRaw<{ rows: string | null }[]>`
    SELECT json_agg(token)::text AS rows
    FROM unnest(${tokens}::int[]) AS wanted(id), LATERAL (SELECT * FROM "SimilarityToken" WHERE id = wanted.id OFFSET 0) AS token`;
  return JSON.parse(result?.rows ?? "[]");
}

export type SignatureRow = { id: number; profile: Uint8Array; fingerprint: string; isSample: boolean };

export function signatureRows(db: Queryable, of: "bugs" | "patches", ids: number[]): Promise<SignatureRow[]> {
  const row =
    of === "bugs"
      ? Prisma.sql`SELECT profile, fingerprint, "isSample" FROM "BugSignature" WHERE "bugId" = wanted.id`
      : Prisma.sql`SELECT profile, '' AS fingerprint, "isSample" FROM "PatchSignature" WHERE "patchId" = wanted.id`;
  return db.$queryRaw`SELECT * FROM unnest(${ids}::int[]) AS wanted(id), LATERAL (${row} OFFSET 0) AS signature`;
}

/** Each new bug rewrites rows of the index, and the embedded database never reclaims the old ones by itself. */
export async function tidyIndex(db: Queryable): Promise<void> {
  await db.$executeRaw`VACUUM (ANALYZE) "SimilarityToken", "PendingMatch", "Suggestion", "FixSuggestion", "RivalSuggestion"`;
}
