import { type BurdenFigures, type BurdenTally, COMPARISONS, type ComparisonName, type Fate } from "@/lib/cost/burden";
import type { Spread } from "@/lib/cost/statistics";
import { STALE_DAYS } from "@/lib/series/queue";
import { DAY_MS } from "@/lib/text/dates";
import { Prisma, type Queryable } from "../client";
import { anyText, read } from "../read";

/** Which parts count. Waits are measured up to `asOf`. */
export type BurdenScope = {
  isSample: boolean;
  asOf: Date;
  subsystem?: string[];
  from?: Date;
  until?: Date;
  fate?: Fate;
  aiDisclosed?: boolean;
  queued?: boolean;
  /** Only series that waited for a first review at this moment, with the age that they had then. */
  queuedAt?: Date;
};

const { sql, raw, empty } = Prisma;
const millis = (date: Date): Prisma.Sql => sql`${+date}::float8`;
const daysSince = (column: string, moment: Prisma.Sql): Prisma.Sql =>
  sql`(${moment} - ${raw(column)}) / ${raw(`${DAY_MS}`)}`;
const STALE = raw(`${STALE_DAYS}`);

/** Null unless the version then waited for a first review. */
function queueAgeAt(moment: Prisma.Sql): Prisma.Sql {
  const age = daysSince('"postedMs"', moment);
  return sql`CASE WHEN ${age} BETWEEN 0 AND waited AND ${age} <= ${STALE} THEN ${age} END`;
}

/** Defines `part`: those in scope, with what depends on the clock filled in. */
function parts({
  isSample,
  asOf,
  subsystem,
  from,
  until,
  fate,
  aiDisclosed,
  queued,
  queuedAt,
}: BurdenScope): Prisma.Sql {
  const isStale = sql`${daysSince('"activeMs"', millis(asOf))} > ${STALE}`;
  const age = sql`greatest(0, ${daysSince('"postedMs"', millis(asOf))})`;
  const queueAge = queuedAt ? queueAgeAt(millis(queuedAt)) : sql`"queuedFor"`;
  const seriesWith = (value: Prisma.Sql): Prisma.Sql =>
    sql`AND "seriesId" IN (SELECT "seriesId" FROM posted WHERE ${value} IS NOT NULL)`;
  return sql`
    posted AS NOT MATERIALIZED (
      SELECT *, CASE WHEN "stillWaiting" THEN ${age} ELSE waiting END AS waited,
        CASE WHEN "isWaiting" AND NOT ${isStale} THEN ${age} END AS "queuedFor",
        CASE WHEN fate = 'not_merged' THEN 'turned_down' WHEN fate <> 'unknown' THEN fate::text
          WHEN ${isStale} THEN 'quiet' ELSE 'open' END AS standing
      FROM "BurdenPart" WHERE "isSample" = ${isSample} AND kind <> 'pull_request'
        ${subsystem?.length ? sql`AND subsystem = ${anyText(subsystem)}` : empty}
        ${from ? sql`AND "postedMs" >= ${millis(from)}` : empty} ${until ? sql`AND "postedMs" < ${millis(until)}` : empty}
        ${aiDisclosed === undefined ? empty : sql`AND "aiDisclosed" = ${aiDisclosed}`}
    ), part AS NOT MATERIALIZED (
      SELECT *, ${queueAge} AS "queueAge" FROM posted WHERE ${fate ? sql`standing = ${fate}` : sql`true`}
        ${queued ? seriesWith(sql`"queuedFor"`) : empty} ${queuedAt ? seriesWith(queueAge) : empty}
    )`;
}

/** A sum that leaves out unpriced time or tokens would flatter its side, so one such part makes it NaN. */
const worthOf = (side: string): Prisma.Sql =>
  raw(`sum(CASE WHEN "isPriced" THEN worth ELSE 'NaN' END) FILTER (WHERE side = '${side}')`);

/** Defines `version` and `series`: their figures within each of the groups that a part is in. */
function figures(scope: BurdenScope, groups = sql`(VALUES (0)) AS one("group")`): Prisma.Sql {
  return sql`${parts(scope)}, version AS (
    SELECT "group", "seriesId", min(standing) AS fate, bool_or("aiDisclosed") AS "aiDisclosed", min("postedMs") AS "postedMs",
      sum(patches)::int AS patches, sum(lines)::int AS lines, min(mails) AS mails, min(words) AS words, min("queueAge") AS "queueAge",
      min(turnaround) AS turnaround, min(waited) AS waited, min("underReview") AS "underReview", min("toFirstReview") AS "toFirstReview",
      sum(minutes) FILTER (WHERE side = 'review') AS review, sum(minutes) FILTER (WHERE side = 'generation') AS generation,
      sum(minutes) FILTER (WHERE side = 'review' AND basis <> 'estimated') AS logged,
      sum(minutes) FILTER (WHERE side = 'review' AND basis = 'estimated') AS estimated,
      bool_or(basis = 'estimated' AND minutes IS NOT NULL) AS "isEstimated",
      ${worthOf("review")} AS "reviewMoney", ${worthOf("generation")} AS "generationMoney"
    FROM part, LATERAL ${groups} GROUP BY "group", "seriesId", "postingId"
  ), series AS (
    SELECT "group", "seriesId" AS id, min(fate) AS fate, bool_or("aiDisclosed") AS "aiDisclosed", max("postedMs") AS "postedMs",
      count(*)::int AS versions, sum(patches)::int AS patches, sum(lines)::int AS lines, min("queueAge") AS "queueAge",
      sum(mails)::int AS "reviewMails", sum(words)::int AS "reviewWords", sum(turnaround) AS "turnaroundDays",
      sum(waited) + COALESCE(sum("underReview"), 0) AS "reviewDays",
      percentile_cont(0.5) WITHIN GROUP (ORDER BY "toFirstReview") AS "daysToFirstReview",
      round(sum(review)::numeric, 9)::float8 AS "reviewMinutes", sum(generation) AS "generationMinutes",
      sum(logged) AS "loggedMinutes", sum(estimated) AS "estimatedMinutes",
      round(NULLIF(sum("reviewMoney"), 'NaN')::numeric, 6) AS "reviewMoney", round(NULLIF(sum("generationMoney"), 'NaN')::numeric, 6) AS "generationMoney",
      CASE WHEN sum(generation) > 0 AND sum(review) IS NOT NULL THEN json_build_object(
        'value', sum(review) / sum(generation), 'estimated', bool_or("isEstimated"), 'atMost', count(generation) < count(*)
      ) END AS "timeRatio"
    FROM version GROUP BY 1, 2
  )`;
}

/** A `Spread` of the values that are known. */
function spreadOf(value: string): Prisma.Sql {
  const quartile = (place: number): string =>
    `(percentile_cont('{0.25, 0.5, 0.75}'::float8[]) WITHIN GROUP (ORDER BY ${value}))[${place}]`;
  return raw(
    `json_build_object('count', count(${value}), 'median', ${quartile(2)}, 'lowerQuartile', ${quartile(1)}, 'upperQuartile', ${quartile(3)})`,
  );
}

type Trend = { subsystem: string; period: number; minutes: number | null };

export type GroupSums = { figures: BurdenFigures[]; tallies: BurdenTally[]; trends: Trend[] };

/** The groups are "total", "disclosed true" and "disclosed false", "subsystem NAME", and "period N", counted from 1. */
export async function sumsByGroup(db: Queryable, scope: BurdenScope, periodStarts: Date[]): Promise<GroupSums> {
  const period = sql`width_bucket("postedMs", ${periodStarts.map(Number)}::float8[])`;
  const groups = sql`(SELECT unnest(ARRAY['total', 'disclosed ' || "aiDisclosed", 'subsystem ' || subsystem,
    'period ' || ${period}]) COLLATE "C") AS named("group")`;
  const [groupFigures, tallies, trends] = await Promise.all([
    read<BurdenFigures>(db)`
      WITH ${figures(scope, groups)} SELECT * FROM (
        SELECT "group", count(*) AS series, sum(versions) AS postings, sum(patches) AS patches, sum(lines) AS lines,
          count(*) FILTER (WHERE fate IN ('merged', 'partly_merged')) AS "mergedSeries",
          ${spreadOf('"reviewMinutes"')} AS "minutesPerSeries", ${spreadOf("versions")} AS "versionsPerSeries",
          ${spreadOf('"daysToFirstReview"')} AS "daysToFirstReview", ${spreadOf('"queueAge"')} AS "queueAge"
        FROM series GROUP BY 1
      ) AS of_series JOIN (
        SELECT "group", ${spreadOf("100 * review / NULLIF(lines, 0)")} AS "minutesPerHundredLines" FROM version GROUP BY 1
      ) AS of_versions USING ("group")`,
    read<Omit<BurdenTally, "spend"> & { spend: string | null }>(db)`
      WITH ${parts(scope)} SELECT "group", standing AS fate, side, basis, activity, person, "unpricedModel", "otherCurrency",
        sum(minutes) AS minutes, sum(worked) AS worked, sum(tokens) AS tokens, sum(spend)::text AS spend
      FROM part, LATERAL ${groups} WHERE side IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6, 7, 8`,
    read<Trend>(db)`
      WITH ${parts(scope)} SELECT subsystem, ${period} AS period, sum(minutes) AS minutes FROM part WHERE side = 'review' GROUP BY 1, 2`,
  ]);
  const inMicros = tallies.map(({ spend, ...tally }) => ({ ...tally, spend: spend === null ? null : BigInt(spend) }));
  return { figures: groupFigures, tallies: inMicros, trends };
}

/** The ages of the series that waited for a first review, at each of these moments. */
export function queueAgesAt(db: Queryable, scope: BurdenScope, moments: Date[]): Promise<{ queueAge: Spread }[]> {
  return read<{ queueAge: Spread }>(db)`
    WITH ${parts(scope)}, waits AS MATERIALIZED (SELECT "seriesId", "postedMs", waited FROM part WHERE waited IS NOT NULL)
    SELECT (SELECT ${spreadOf("age")} FROM (
      SELECT min(${queueAgeAt(sql`moment`)}) AS age FROM waits WHERE ${queueAgeAt(sql`moment`)} IS NOT NULL GROUP BY "seriesId"
    ) AS queue) AS "queueAge" FROM unnest(${moments.map(Number)}::float8[]) WITH ORDINALITY AS moments(moment, place) ORDER BY place`;
}

/** When each version was posted, oldest first, and its review minutes. */
export function postedVersions(db: Queryable, scope: BurdenScope): Promise<{ ms: number; minutes: number }[]> {
  return read<{ ms: number; minutes: number }>(db)`
    WITH ${parts(scope)} SELECT min("postedMs") AS ms, COALESCE(sum(minutes) FILTER (WHERE side = 'review'), 0) AS minutes
    FROM part GROUP BY "postingId" ORDER BY 1`;
}

/** Whatever the filter. */
export async function burdenSubsystems(db: Queryable, { isSample, asOf }: BurdenScope): Promise<string[]> {
  const rows = await read<{ subsystem: string }>(
    db,
  )`WITH ${parts({ isSample, asOf })} SELECT DISTINCT subsystem FROM part`;
  return rows.map(({ subsystem }) => subsystem).sort();
}

/** `sort` and `known` are columns of `series`. */
export type SeriesOrder = { sort: string; order: "asc" | "desc"; known: string[]; skip: number; take: number | null };

/** Unknown values sort last, in either order. */
export async function seriesBurdens<Row>(
  db: Queryable,
  scope: BurdenScope,
  chosen: SeriesOrder,
): Promise<{ total: number; items: Row[] }> {
  const order = raw(`"${chosen.sort}" ${chosen.order} NULLS LAST, id`);
  const known = raw(["true", ...chosen.known.map((figure) => `"${figure}" IS NOT NULL`)].join(" AND "));
  const [list] = await read<{ total: number; items: Row[] }>(db)`
    WITH ${figures(scope)} SELECT (SELECT count(*) FROM series WHERE ${known}) AS total, ARRAY(
      SELECT to_jsonb(listed) - 'group' - 'postedMs' || jsonb_build_object(
        'isSample', ${scope.isSample}::boolean, 'title', (SELECT title FROM "Series" WHERE id = listed.id),
        'subsystems', ARRAY(SELECT subsystem FROM "BurdenPart" WHERE "seriesId" = listed.id GROUP BY 1 ORDER BY min(position)))
      FROM (SELECT * FROM series WHERE ${known} ORDER BY ${order} LIMIT ${chosen.take} OFFSET ${chosen.skip}) AS listed ORDER BY ${order}
    ) AS items`;
  return list ?? { total: 0, items: [] };
}

export type ComparedSeries = {
  id: number;
  title: string;
  fate: Fate;
  aiDisclosed: boolean;
  generation: number;
  review: number;
};

export type Measured = {
  name: ComparisonName;
  /** How many series it knows both sides of. */
  count: number;
  /** The latest of those. */
  series: ComparedSeries[];
  /** Over them all. `ratio` is review for each unit of generation, among the series that have some of both. */
  medians: { generation: number | null; review: number | null; ratio: number | null };
};

/** Generation against review, by each measure. */
export function measuresOf(db: Queryable, scope: BurdenScope, most: number): Promise<Measured[]> {
  const median = (value: string): Prisma.Sql => raw(`percentile_cont(0.5) WITHIN GROUP (ORDER BY ${value})`);
  const measures = Object.entries(COMPARISONS).map(([name, [generation, review]]) => {
    const pairs = raw(`(SELECT id, fate, "aiDisclosed", "postedMs", "${generation}" AS generation, "${review}" AS review
      FROM series WHERE num_nulls("${generation}", "${review}") = 0) AS pair`);
    return sql`
      SELECT ${name}::text AS name, count(*) AS count, json_build_object(
        'generation', ${median("generation")}, 'review', ${median("review")},
        'ratio', ${median("NULLIF(review, 0) / NULLIF(generation, 0)")}) AS medians,
        ARRAY(SELECT to_jsonb(pair) - 'postedMs' || jsonb_build_object('title', (SELECT title FROM "Series" WHERE id = pair.id))
          FROM ${pairs} ORDER BY "postedMs" DESC, id LIMIT ${most}) AS series
      FROM ${pairs}`;
  });
  return read<Measured>(db)`WITH ${figures(scope)} ${Prisma.join(measures, " UNION ALL ")}`;
}
