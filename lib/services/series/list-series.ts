import { z } from "zod";
import type { Prisma, Queryable, Series } from "@/lib/db/client";
import { containing } from "@/lib/db/like";
import type { DeskResult } from "@/lib/desk-check/thresholds";
import { FATES, type Fate } from "@/lib/fates/fate";
import { POSTING_KINDS, type PostingKind } from "@/lib/fates/series-fate";
import { readMessageIds } from "@/lib/mail/message";
import { isStale } from "@/lib/series/queue";
import { SERIES_STATES, type SeriesState } from "@/lib/series/state";
import { involvementFields, involving } from "@/lib/services/activity/involvement";
import { deskResults } from "@/lib/services/desk-check/results";
import { flagField, listField, subsystemField } from "@/lib/services/fields";
import { type Page, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";
import { goneStale, inQueue, queueMoment } from "@/lib/services/postings/queue";
import { findByHash } from "@/lib/services/search/find-by-hash";
import { reviewedPatchNumbers } from "./get-series";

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
  // A link to an archive ends in the Message-ID.
  const inLink = /^https?:\/\/\S*\/([^/\s]+(?:@|%40)[^/\s#?]+)/.exec(text)?.[1]?.replace("%40", "@");
  const messageId = inLink ?? readMessageIds(text)[0];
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
  const moment = await queueMoment(db);
  const { postingIds } = await findByHash(db, query.q ?? "");
  const byHash = postingIds.length > 0 && { OR: [{ postings: { some: { id: { in: postingIds } } } }] };
  const where = { ...filterOf(query, moment), ...byHash };
  const rows = await db.series.findMany({
    where,
    include: { candidates: { select: { bug: { select: { clusterId: true } } } } },
    orderBy: [{ [SORT_COLUMNS[query.sort]]: query.order }, { id: query.order }],
    ...sliceOf(query),
  });
  const latest = await db.posting.findMany({
    where: { id: { in: rows.map(({ latestPostingId }) => latestPostingId) } },
    select: {
      id: true,
      complete: true,
      reviewedPatches: true,
      reviews: { select: { patchNumbers: true } },
    },
  });
  const results = await deskResults(
    db,
    latest.map(({ id }) => id),
  );
  const items = rows.map(({ candidates, ...series }) => {
    const posting = latest.find(({ id }) => id === series.latestPostingId);
    return {
      ...series,
      reviewedPatchCount: posting ? reviewedPatchNumbers(posting).length : 0,
      stale: isStale(series, moment),
      complete: posting?.complete ?? true,
      deskCheck: results.get(series.latestPostingId) ?? null,
      clusterIds: [...new Set(candidates.map(({ bug }) => bug.clusterId))],
    };
  });
  return pageOf(items, await db.series.count({ where }), query);
}

export function seriesSubsystems(db: Queryable): Promise<{ name: string; count: number }[]> {
  return db.$queryRaw`SELECT name, count(*)::int AS count FROM "Series", unnest(subsystems) name GROUP BY name ORDER BY name`;
}

export type CandidateName = Pick<Series, "latestPostingId" | "title" | "version">;

export function candidatesOfBugs(db: Queryable, bugIds: number[]): Promise<CandidateName[]> {
  return db.series.findMany({
    where: { candidates: { some: { bugId: { in: bugIds } } } },
    select: { latestPostingId: true, title: true, version: true },
    orderBy: { lastActivityAt: "desc" },
  });
}
