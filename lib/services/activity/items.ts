import { z } from "zod";
import type { Queryable } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";
import { idField } from "@/lib/services/fields";
import { requireCluster } from "@/lib/services/identity/find-cluster";

export const itemSchema = z.object({ kind: z.enum(["cluster", "series"]), id: idField });

export const itemsField = z.array(itemSchema).min(1).max(200);

/** A cluster or a series. */
export type Item = z.output<typeof itemSchema>;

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
  const postings = await db.posting.findMany({
    where: { series: { postings: { some: { id } } } },
    select: { id: true },
    orderBy: { position: "desc" },
  });
  const postingId = orNotFound(postings[0] ?? null, `Series ${id}`).id;
  return { anchor: { postingId }, where: { postingId: { in: postings.map((posting) => posting.id) } } };
}
