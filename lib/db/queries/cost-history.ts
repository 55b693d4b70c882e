import { type MessageSender, Prisma, type Queryable } from "../client";

/** Times are milliseconds since 1970. */
export type PostingFacts = {
  id: number;
  seriesId: number;
  version: number;
  postedAt: number;
  appliedAt: number | null;
  lines: number;
  decidedAt: number[] | null;
  patches: [number: number, lines: number, paths: string[]][] | null;
  replies: [at: number, from: MessageSender, address: string, words: number, patch: number | null][] | null;
};

export type PostingScope = { seriesIds: number[] } | { postingIds: number[] };

/** Enough to tell a patch's subsystem. */
const MOST_PATHS = 40;

const millis = (column: string): Prisma.Sql => Prisma.raw(`(date_part('epoch', ${column}) * 1000)::bigint`);

/** Oldest version first. It comes as one JSON value, which is several times faster to read than a row for each mail. */
export async function postingFacts(db: Queryable, scope: PostingScope): Promise<PostingFacts[]> {
  const chosen =
    "seriesIds" in scope
      ? Prisma.sql`p."seriesId" = ANY(${scope.seriesIds}::int[])`
      : Prisma.sql`p.id = ANY(${scope.postingIds}::int[])`;
  const [row] = await db.$queryRaw<{ facts: string | null }[]>`
    WITH chosen AS (SELECT id, "seriesId", position, version, "postedAt", "appliedAt", insertions + deletions AS lines
      FROM "Posting" p WHERE ${chosen}),
    patches AS (
      SELECT "postingId", json_agg(json_build_array(number, insertions + deletions, paths[1:${MOST_PATHS}::int]) ORDER BY number) AS patches
      FROM "Patch" WHERE "postingId" = ANY(ARRAY(SELECT id FROM chosen)) GROUP BY 1),
    replies AS (
      SELECT "postingId", json_agg(json_build_array(${millis('"sentAt"')}, sender, person, "unquotedWords", "patchNumber")) AS replies
      FROM "Message" WHERE role = 'reply' AND "postingId" = ANY(ARRAY(SELECT id FROM chosen)) GROUP BY 1),
    reviews AS (
      SELECT "postingId", json_agg(${millis('"createdAt"')} ORDER BY id) AS times
      FROM "Review" WHERE "postingId" IN (SELECT id FROM chosen) GROUP BY 1)
    SELECT json_agg(json_build_object(
      'id', id, 'seriesId', "seriesId", 'version', version, 'lines', lines, 'patches', patches, 'replies', replies,
      'decidedAt', times, 'postedAt', ${millis('"postedAt"')}, 'appliedAt', ${millis('"appliedAt"')}) ORDER BY position)::text AS facts
    FROM chosen LEFT JOIN patches ON patches."postingId" = id
      LEFT JOIN replies ON replies."postingId" = id LEFT JOIN reviews ON reviews."postingId" = id`;
  return JSON.parse(row?.facts ?? "[]");
}
