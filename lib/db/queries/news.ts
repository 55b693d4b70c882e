import { REASONS, type Reason } from "@/lib/activity/describe";
import { Prisma, type Queryable } from "../client";
import { anyText } from "../read";

/** Whose news it is. With no account, it is everything. */
export type NewsReader = { userId: number | null; addresses: string[]; subsystems: string[]; seenUpTo: Date | null };

export type NewsFilter = {
  /** Now, or the end of a mailbox that is an archive. */
  moment: Date;
  /** All that happened from then on, in place of what is recent. */
  since?: Date;
  withSeen?: boolean;
};

/** One cluster or series, and why it needs the reader. */
export type NewsItem = {
  kind: "cluster" | "series";
  id: number;
  title: string;
  subsystems: string[];
  isSample: boolean;
  circleId: number | null;
  reasons: Reason[];
  /** Who caused the first of them. */
  by: string;
  at: Date;
};

/** Every event that is news to the reader, with its reason. What was over two weeks old on arrival is history. */
function newsEvents(
  { userId, addresses, subsystems, seenUpTo }: NewsReader,
  { moment, since, withSeen }: NewsFilter,
): Prisma.Sql {
  const me = Prisma.sql`${userId ?? 0}::int`;
  const mine = (address: string): Prisma.Sql =>
    Prisma.sql`COALESCE(${Prisma.raw(address)} = ANY(${addresses}::text[]), false)`;
  const isRecent = since
    ? Prisma.sql`e."newsAt" > ${since}::timestamptz - interval '14 days' AND (e."newsAt" >= ${since}
        OR (e."recordedAt" >= ${since} AND e."newsAt" > e."recordedAt" - interval '14 days'))`
    : Prisma.sql`e."newsAt" > ${moment}::timestamptz - interval '90 days'
        AND e."newsAt" > LEAST(e."recordedAt", ${moment}::timestamptz) - interval '14 days'`;
  const isUnseen = Prisma.sql`GREATEST(e."recordedAt", e."newsAt") > ${seenUpTo ?? new Date(0)}
    AND NOT EXISTS (SELECT FROM "SeenEvent" WHERE "eventId" = e.id AND "userId" = ${me})`;
  return Prisma.sql`
    WITH involved AS (
      SELECT b."clusterId", p."seriesId" FROM "Involvement" i LEFT JOIN "Bug" b ON b.id = i."bugId" LEFT JOIN "Posting" p ON p.id = i."postingId"
      WHERE i."userId" = ${me}
    ), recent AS MATERIALIZED (
      SELECT e.id, e.kind, e.text, e.by, e."toAddress", e."toUserIds", e.at, e."recordedAt", c.id AS "clusterId", s.id AS "seriesId", COALESCE(c.title, s.title) AS title,
        COALESCE(c.subsystems, s.subsystems) AS subsystems, COALESCE(c."isSample", s."isSample") AS "isSample",
        COALESCE(c."circleId", s."circleId") AS "circleId", b.sequence, b."splitFromId", c.status, p.position, s."waitingSince",
        COALESCE(c.status IN ('open', 'fix_pending'), s.kind = 'patches' AND s.fate NOT IN ('merged', 'not_merged')) AS "isLive",
        COALESCE(c.id IN (SELECT "clusterId" FROM involved) OR s.id IN (SELECT "seriesId" FROM involved), false) AS "isWatched",
        (cardinality(${subsystems}::text[]) = 0 OR COALESCE(c.subsystems, s.subsystems) && ${subsystems}::text[]) AS "isFollowed",
        CASE WHEN s.id IS NOT NULL THEN (SELECT max(own.at) FROM "Posting" version JOIN "Event" own ON own."postingId" = version.id
          WHERE version."seriesId" = s.id AND own.kind IN ('replied', 'approved', 'reviewed') AND (own."userId" = ${me} OR ${mine("own.address")})) END AS "answeredAt"
      FROM "Event" e LEFT JOIN "Bug" b ON b.id = e."bugId" LEFT JOIN "Cluster" c ON c.id = b."clusterId"
      LEFT JOIN "Posting" p ON p.id = e."postingId" AND e."bugId" IS NULL LEFT JOIN "Series" s ON s.id = p."seriesId"
      WHERE ${isRecent} AND e."newsAt" <= now() + interval '1 second' AND ${withSeen ? Prisma.sql`true` : isUnseen}
        AND e."userId" IS DISTINCT FROM ${me} AND NOT ${mine("e.address")}
        -- Most events are of another kind, which concerns only those whom it addresses or who watch, and need not be joined.
        AND (e.kind IN ('posted', 'approved', 'reported', 'reproducer', 'candidate', 'likely_fix', 'status', 'routed')
          OR ${me} = ANY(e."toUserIds") OR ${mine('e."toAddress"')}
          OR e."bugId" IN (SELECT id FROM "Bug" WHERE "clusterId" = ANY(ARRAY(SELECT "clusterId" FROM involved)))
          OR e."postingId" IN (SELECT id FROM "Posting" WHERE "seriesId" = ANY(ARRAY(SELECT "seriesId" FROM involved))))
    ), reasoned AS (
      SELECT *, CASE
        WHEN ${me} = ANY("toUserIds") THEN CASE kind WHEN 'note' THEN 'mention' ELSE kind::text END
        WHEN kind = 'woke' OR "answeredAt" >= at THEN NULL
        WHEN kind IN ('replied', 'approved') AND ${mine('"toAddress"')} THEN 'answer'
        WHEN kind = 'posted' AND "isLive" AND "answeredAt" IS NOT NULL THEN 'answered_version'
        WHEN "isLive" AND ("isFollowed" OR "isWatched") THEN CASE
          WHEN kind = 'posted' THEN CASE WHEN position = 1 AND text IN ('0', '1') THEN 'new_series' ELSE 'new_version' END
          WHEN kind = 'approved' AND "waitingSince" <= at THEN 'ready'
          WHEN kind = 'reported' AND "splitFromId" IS NULL THEN CASE WHEN sequence > 1 THEN 'came_back' ELSE 'new_bug' END
          WHEN kind IN ('reproducer', 'candidate', 'likely_fix') THEN kind::text
          WHEN kind = 'status' AND text = 'open' AND status = 'open' THEN 'reopened'
          WHEN kind = 'routed' AND string_to_array(text, ' ') && ${subsystems}::text[] THEN 'routed'
          WHEN "isWatched" THEN 'watched' END
        WHEN "isWatched" THEN 'watched'
      END AS reason FROM recent
    )
    SELECT *, array_position(${Object.keys(REASONS)}::text[], reason) AS rank FROM reasoned
    WHERE reason IS NOT NULL AND title IS NOT NULL AND COALESCE("clusterId", 0) NOT IN (
      SELECT b."clusterId" FROM "Snooze" z JOIN "Bug" b ON b.id = z."bugId" WHERE z."userId" = ${me} AND z.until > now() + interval '1 second')`;
}

/** That a series has several versions is no news to someone who has seen none, and a bug that came back is open. */
function distinct(reasons: Reason[]): Reason[] {
  const implied = [reasons.includes("new_series") && "new_version", reasons.includes("came_back") && "reopened"];
  return [...new Set(reasons)].filter((reason) => !implied.includes(reason));
}

const TO_TRIAGE: Reason[] = ["new_bug", "came_back", "reopened", "routed", "woke"];

/** `toTriage` are the ids of all open clusters that arrived or came back, whatever the page. */
type News = { items: NewsItem[]; total: number; toTriage: number[] };

/** The most pressing first, and within one reason the newest. */
export async function newsItems(
  db: Queryable,
  reader: NewsReader,
  filter: NewsFilter,
  { skip, take }: { skip: number; take: number },
): Promise<News> {
  // The inbox's slowest read, so it runs beside the others instead of with them.
  const [news] = await db.$queryRaw<News[]>`
    WITH news AS (${newsEvents(reader, filter)}) SELECT
      (SELECT count(*)::int FROM (SELECT DISTINCT "clusterId", "seriesId" FROM news) AS items) AS total,
      ARRAY(SELECT DISTINCT "clusterId" FROM news WHERE status = 'open' AND reason = ${anyText(TO_TRIAGE)}) AS "toTriage",
      (SELECT COALESCE(json_agg(item), '[]') FROM (
        SELECT CASE WHEN "clusterId" IS NULL THEN 'series' ELSE 'cluster' END AS kind, COALESCE("clusterId", "seriesId") AS id,
          title, subsystems, "isSample", "circleId", array_agg(reason ORDER BY rank) AS reasons,
          (array_agg(by ORDER BY rank, at DESC))[1] AS by, max(at) AS at
        FROM news GROUP BY "clusterId", "seriesId", title, subsystems, "isSample", "circleId"
        ORDER BY min(rank), max(at) DESC, 2 DESC, 1 LIMIT ${take} OFFSET ${skip}
      ) AS item) AS items`;
  const { items, ...counts } = news as News;
  return {
    ...counts,
    items: items.map((item) => ({ ...item, at: new Date(item.at), reasons: distinct(item.reasons) })),
  };
}

export type UnseenEvent = {
  id: number;
  clusterId: number | null;
  seriesId: number | null;
  reason: Reason;
  recordedAt: Date;
};

export function unseenEvents(db: Queryable, reader: NewsReader, moment: Date): Promise<UnseenEvent[]> {
  return db.$queryRaw`SELECT id, "clusterId", "seriesId", reason, "recordedAt" FROM (${newsEvents(reader, { moment })}) news`;
}
