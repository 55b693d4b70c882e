import { type CostEntry, type MessageSender, Prisma, type Queryable } from "../client";
import { read } from "../read";

export type PostingFacts = {
  id: number;
  seriesId: number;
  version: number;
  postedAt: Date;
  appliedAt: Date | null;
  lines: number;
  /** Milliseconds since 1970, like a reply's `at`. */
  decided: number[];
  patches: [number: number, lines: number, paths: string[]][];
  replies: [at: number, from: MessageSender, address: string, words: number, patch: number | null][];
};

/** Enough to tell a patch's subsystem. */
const MOST_PATHS = 40;

const millis = (column: string): Prisma.Sql => Prisma.raw(`(date_part('epoch', ${column}) * 1000)::bigint`);

/** Of the postings that meet a condition, oldest version first. */
export function postingFacts(db: Queryable, chosen: Prisma.Sql): Promise<PostingFacts[]> {
  return read<PostingFacts>(db)`
    SELECT id, "seriesId", version, "postedAt", "appliedAt", insertions + deletions AS lines,
      ARRAY(SELECT ${millis('"createdAt"')} FROM "Review" WHERE "postingId" = p.id ORDER BY id) AS decided,
      ARRAY(SELECT json_build_array(number, insertions + deletions, paths[1:${MOST_PATHS}::int])
        FROM "Patch" WHERE "postingId" = p.id ORDER BY number) AS patches,
      ARRAY(SELECT json_build_array(${millis('"sentAt"')}, sender, person, "unquotedWords", "patchNumber")
        FROM "Message" WHERE "postingId" = p.id AND role = 'reply') AS replies
    FROM "Posting" p WHERE ${chosen} ORDER BY position`;
}

/** `patchNumbers` are those that its review covered. */
export type PostingCost = CostEntry & { patchNumbers: number[] | null };

export async function postingCosts(db: Queryable, chosen: Prisma.Sql): Promise<PostingCost[]> {
  const rows = await read<PostingCost & { money: string | null }>(db)`
    SELECT *, "moneyMicros"::text AS money, (SELECT "patchNumbers" FROM "Review" WHERE id = "reviewId")
    FROM "CostEntry" WHERE "postingId" = ANY(ARRAY(SELECT id FROM "Posting" WHERE ${chosen})) ORDER BY id`;
  return rows.map(({ money, ...row }) => ({ ...row, moneyMicros: money === null ? null : BigInt(money) }));
}
