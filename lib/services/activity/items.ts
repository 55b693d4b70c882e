import { z } from "zod";
import { Prisma, type Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { orNotFound } from "@/lib/errors";
import { idField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";

export const itemSchema = z.object({ kind: z.enum(["cluster", "series"]), id: idField });

export const itemsField = z.array(itemSchema).min(1).max(200);

/** A cluster or a series. */
export type Item = z.output<typeof itemSchema>;

/** An SQL condition for the rows that hang on any bug or posting of it. */
export function hangingOn({ kind, id }: Item): Prisma.Sql {
  return kind === "cluster"
    ? Prisma.sql`"bugId" = ANY(ARRAY(SELECT id FROM "Bug" WHERE "clusterId" = (SELECT "clusterId" FROM "Bug" WHERE id = ${id})))`
    : Prisma.sql`"postingId" = ANY(ARRAY(SELECT id FROM "Posting" WHERE "seriesId" = (SELECT "seriesId" FROM "Posting" WHERE id = ${id})))`;
}

/** Clusters and series come and go, so what is said of one hangs on a bug or a posting of it. */
export type Anchored = {
  anchor: { bugId: number } | { postingId: number };
  /** Matches the rows that hang on any part of it. */
  where: { bugId: { in: number[] } } | { postingId: { in: number[] } };
};

export async function anchorOf(db: Queryable, { kind, id }: Item): Promise<Anchored> {
  if (kind === "cluster") {
    const { leadBugId, bugIds } = await requireCluster(db, id);
    return { anchor: { bugId: leadBugId }, where: { bugId: { in: bugIds } } };
  }
  const postings = await read<{ id: number }>(db)`
    SELECT id FROM "Posting" WHERE "seriesId" = (SELECT "seriesId" FROM "Posting" WHERE id = ${id}) ORDER BY position DESC`;
  const postingId = orNotFound(postings[0] ?? null, `Series ${id}`).id;
  return { anchor: { postingId }, where: { postingId: { in: postings.map((posting) => posting.id) } } };
}
