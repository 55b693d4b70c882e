import { z } from "zod";
import type { Prisma, Queryable, Series } from "@/lib/db/client";
import { containing } from "@/lib/db/like";
import { anyId, read } from "@/lib/db/read";
import type { DeskResult } from "@/lib/desk-check/thresholds";
import { FATES, type Fate } from "@/lib/fates/fate";
import { POSTING_KINDS, type PostingKind } from "@/lib/fates/series-fate";
import { messageIdInLink } from "@/lib/mail/links";
import { readMessageIds } from "@/lib/mail/message";
import { isStale } from "@/lib/series/queue";
import { SERIES_STATES, type SeriesState } from "@/lib/series/state";
import { involvementFields, involving } from "@/lib/services/activity/involvement";
import type { Actor } from "@/lib/services/actor";
import { deskResults } from "@/lib/services/desk-check/results";
import { flagField, listField, subsystemField } from "@/lib/services/fields";
import { type Page, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";
import { goneStale, inQueue, queueMoment } from "@/lib/services/postings/queue";
import { findByHash } from "@/lib/services/search/find-by-hash";
import { REVIEWED_PATCHES } from "./get-series";

const SORT_COLUMNS = {
  activity: "lastActivityAt",
  posted: "firstPostedAt",
  title: "title",
  version: "version",
  patches: "patchCount",
  lines: "lines",
  replies: "replyCount",
} as const;

export const seriesQuerySchema = z.object({
  q: z
    .string()
    .trim()
    .max(1000)
    .optional()
    .describe("Words of a title or an author, a Message-ID, or a commit's hash."),
  state: z
    .enum(["waiting", "stale", ...(Object.keys(SERIES_STATES) as SeriesState[])])
    .optional()
    .describe("`waiting` is the queue. `stale` has an unknown fate and has long been quiet."),
  fate: z.enum(Object.keys(FATES) as Fate[]).optional(),
  kind: z.enum(Object.keys(POSTING_KINDS) as PostingKind[]).optional(),
  subsystem: listField(subsystemField).optional().describe("Any of these."),
  candidate: flagField.optional().describe("Whether it is a candidate fix of a cluster."),
  aiDisclosed: flagField.optional(),
  ...involvementFields,
  sort: z.enum(Object.keys(SORT_COLUMNS) as (keyof typeof SORT_COLUMNS)[]).default("activity"),
  order: z.enum(["asc", "desc"]).default("desc"),
  ...pagingFields,
});

export type SeriesQuery = z.output<typeof seriesQuerySchema>;

export type SeriesListItem = Series & {
  /** Of the latest version, like `complete` and `deskCheck`. */
  reviewedPatchCount: number;
  complete: boolean;
  deskCheck: DeskResult | null;
  clusterIds: number[];
  stale: boolean;
};

const MAX_SEARCH_WORDS = 8;

function matching(text: string): Prisma.SeriesWhereInput {
  const words = text.split(/\s+/).slice(0, MAX_SEARCH_WORDS);
  const inTitleOrAuthor = words.map((word) => {
    const has = containing(word);
    return { OR: [{ postings: { some: { title: has } } }, { authorName: has }, { authorAddress: has }] };
  });
  const messageId = messageIdInLink(text) ?? readMessageIds(text)[0];
  const byMail = messageId ? [{ postings: { some: { messages: { some: { messageId } } } } }] : [];
  return { OR: [{ AND: inTitleOrAuthor }, ...byMail] };
}

function filterOf(
  { q, state, fate, kind, subsystem, candidate, aiDisclosed, ...people }: Partial<SeriesQuery>,
  moment: Date,
): Prisma.SeriesWhereInput {
  return {
    ...(q ? matching(q) : {}),
    AND: [
      state === "waiting" ? inQueue(moment) : state === "stale" ? goneStale(moment) : { state },
      ...involving(people).map((some) => ({ postings: { some } })),
    ],
    fate,
    kind,
    subsystems: subsystem?.length ? { hasSome: subsystem } : undefined,
    candidates: candidate === undefined ? undefined : candidate ? { some: {} } : { none: {} },
    aiDisclosed,
  };
}

export async function listSeries(db: Queryable, given: Partial<SeriesQuery>): Promise<Page<SeriesListItem>> {
  const query = { ...seriesQuerySchema.parse({}), ...given };
  const [moment, { postingIds }] = await Promise.all([queueMoment(db), findByHash(db, query.q ?? "")]);
  const byHash = postingIds.length > 0 && { OR: [{ postings: { some: { id: { in: postingIds } } } }] };
  const where = { ...filterOf(query, moment), ...byHash };
  const orderBy = [{ [SORT_COLUMNS[query.sort]]: query.order }, { id: query.order }];
  const [rows, total] = await Promise.all([
    db.series.findMany({ where, orderBy, ...sliceOf(query) }),
    db.series.count({ where }),
  ]);
  const ids = rows.map(({ latestPostingId }) => latestPostingId);
  const [latest, results] = await Promise.all([
    read<Pick<SeriesListItem, "id" | "complete" | "reviewedPatchCount" | "clusterIds">>(db)`
      SELECT "seriesId" AS id, complete, cardinality(${REVIEWED_PATCHES}) AS "reviewedPatchCount",
        ARRAY(SELECT DISTINCT "clusterId" FROM "Candidate" JOIN "Bug" b ON b.id = "bugId" WHERE "seriesId" = p."seriesId") AS "clusterIds"
      FROM "Posting" p WHERE id = ${anyId(ids)}`,
    deskResults(db, ids),
  ]);
  const items = rows.flatMap((series) => {
    const own = latest.find(({ id }) => id === series.id);
    const deskCheck = results.get(series.latestPostingId) ?? null;
    return own ? { ...series, ...own, deskCheck, stale: isStale(series, moment) } : [];
  });
  return pageOf(items, total, query);
}

export function seriesSubsystems(db: Queryable): Promise<{ name: string; count: number }[]> {
  return read<{ name: string; count: number }>(
    db,
  )`SELECT name, count(*)::int AS count FROM "Series", unnest(subsystems) name GROUP BY name ORDER BY name`;
}

/** The subsystems that a person follows, if they have any series. */
export async function followedWithSeries(db: Queryable, actor: Actor): Promise<string[]> {
  const rows = await read<{ followed: string }>(db)`
    SELECT followed FROM "User", unnest(subsystems) AS followed
    WHERE id = ${actor.userId} AND EXISTS (SELECT FROM "Series" WHERE subsystems @> ARRAY[followed])`;
  return rows.map(({ followed }) => followed);
}

export type CandidateName = Pick<Series, "latestPostingId" | "title" | "version">;

export function candidatesOfBugs(db: Queryable, bugIds: number[]): Promise<CandidateName[]> {
  return read<CandidateName>(db)`
    SELECT "latestPostingId", title, version FROM "Series"
    WHERE id = ANY(ARRAY(SELECT "seriesId" FROM "Candidate" WHERE "bugId" = ${anyId(bugIds)})) ORDER BY "lastActivityAt" DESC LIMIT 100`;
}
