import { type MessageSender, type Outcome, Prisma, type Queryable } from "../client";

/** Times are milliseconds since 1970. */
export type PostingFacts = {
  id: number;
  seriesId: number;
  version: number;
  postedAt: number;
  appliedAt: number | null;
  lines: number;
  reviews: [at: number, outcome: Outcome][] | null;
  replies:
    | [at: number, from: MessageSender, person: string, words: number, patch: number | null, lines: number | null][]
    | null;
};

export type PostingScope = { seriesIds: number[] } | { postingIds: number[] };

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
    sizes AS (
      SELECT "postingId", number, max(insertions + deletions) AS lines FROM "Patch"
      WHERE "postingId" = ANY(ARRAY(SELECT id FROM chosen)) GROUP BY 1, 2),
    replies AS (
      SELECT m."postingId", json_agg(json_build_array(
        ${millis('m."sentAt"')}, m.sender, m.person, m."unquotedWords", m."patchNumber", sizes.lines)) AS replies
      FROM "Message" m LEFT JOIN sizes ON sizes."postingId" = m."postingId" AND sizes.number = m."patchNumber"
      WHERE m.role = 'reply' AND m."postingId" = ANY(ARRAY(SELECT id FROM chosen)) GROUP BY 1),
    reviews AS (
      SELECT "postingId", json_agg(json_build_array(${millis('"createdAt"')}, outcome) ORDER BY id) AS reviews
      FROM "Review" WHERE "postingId" IN (SELECT id FROM chosen) GROUP BY 1)
    SELECT json_agg(json_build_object(
      'id', id, 'seriesId', "seriesId", 'version', version, 'lines', lines, 'replies', replies, 'reviews', reviews,
      'postedAt', ${millis('"postedAt"')}, 'appliedAt', ${millis('"appliedAt"')}) ORDER BY position)::text AS facts
    FROM chosen LEFT JOIN replies ON replies."postingId" = id LEFT JOIN reviews ON reviews."postingId" = id`;
  return JSON.parse(row?.facts ?? "[]");
}
