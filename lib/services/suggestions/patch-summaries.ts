import { groupBy } from "@/lib/collections";
import type { Patch, PostingKind, Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";

/** A patch as a suggestion shows it. */
export type PatchSummary = Pick<
  Patch,
  "id" | "postingId" | "messageId" | "number" | "title" | "authorName" | "fate" | "fateReason" | "commitHash"
> & {
  seriesId: number;
  version: number;
  postedAt: Date;
  /** Of the series, which other versions may have begun. */
  firstPostedAt: Date;
  kind: PostingKind;
  /** The same for its versions, reposts and backports. */
  change: string;
  circleId: number | null;
};

export async function patchSummaries(db: Queryable, patchIds: number[]): Promise<Map<number, PatchSummary>> {
  if (patchIds.length === 0) return new Map();
  const rows = await read<PatchSummary>(db)`
    SELECT patch.id, posting."seriesId", patch."postingId", patch."messageId", patch.number, patch.title,
      patch."authorName", posting.version, posting."postedAt", series."firstPostedAt", posting.kind::text,
      patch.fate::text, patch."fateReason", patch."commitHash", patch."authorKey" || ':' || patch."titleKey" AS change,
      series."circleId"
    FROM "Patch" patch JOIN "Posting" posting ON posting.id = patch."postingId" JOIN "Series" series ON series.id = posting."seriesId"
    WHERE patch.id = ANY(${patchIds}::int[])`;
  return new Map(rows.map((row) => [row.id, row]));
}

/**
 * Of matches that come likeliest first, one for each change and each series. A change is shown where its author posted
 * it, in its newest version, and as a pull request's or a backport's patch only when that is all there is.
 */
export function onePerChange<Match extends { patch: PatchSummary; probability: number }>(matches: Match[]): Match[] {
  const changes = [...groupBy(matches, ({ patch }) => patch.change).values()].map((copies) => {
    const [shown] = copies.toSorted(
      ({ patch: a }, { patch: b }) =>
        +(b.kind === "patches") - +(a.kind === "patches") ||
        +a.firstPostedAt - +b.firstPostedAt ||
        +b.postedAt - +a.postedAt,
    );
    return { ...(shown as Match), probability: (copies[0] as Match).probability };
  });
  return [...groupBy(changes, ({ patch }) => patch.seriesId).values()].map(([best]) => best as Match);
}
