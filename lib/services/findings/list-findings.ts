import { z } from "zod";
import { FINDING_CLASS_NAMES, SEVERITIES, VERDICT_NAMES } from "@/lib/cost/finding";
import { sumKnown } from "@/lib/cost/statistics";
import { NO_SUBSYSTEM } from "@/lib/cost/subsystem-shares";
import type { Finding, Prisma, Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { showsSample } from "@/lib/services/costs/load-history";
import { seriesIdOf } from "@/lib/services/costs/series-cost";
import { flagField, idField } from "@/lib/services/fields";
import type { Recorded } from "@/lib/services/own-records";
import { type Page, pageOf, pagingFields, sliceOf } from "@/lib/services/paging";

export const findingFilterSchema = z.object({
  postingId: idField.optional(),
  seriesId: idField.optional(),
  byAi: flagField.optional(),
  reviewer: z.string().trim().max(200).optional(),
  subsystem: z.string().trim().toLowerCase().max(60).optional(),
  verdict: z.enum(VERDICT_NAMES).optional(),
  severity: z.enum(SEVERITIES).optional(),
  findingClass: z
    .enum([...FINDING_CLASS_NAMES, "none"])
    .optional()
    .describe("As set by a person, else as suggested by its wording."),
});
export type FindingFilter = z.output<typeof findingFilterSchema>;

export const findingQuerySchema = findingFilterSchema.extend(pagingFields);

export type ListedFinding = Omit<Finding, "importKey" | "patchId"> & {
  imported: boolean;
  posting: { seriesId: number; title: string; version: number; isSample: boolean };
  patchNumber: number | null;
  sameAsText: string | null;
  checkingMinutes: number | null;
  /** The one that stands. */
  judged: (Recorded & { id: number; note: string | null; createdAt: Date }) | null;
};

export const STANDING_VERDICTS = {
  where: { withdrawnAt: null },
  orderBy: { id: "desc" },
  include: { costEntry: { select: { minutes: true } } },
} as const;

function inSubsystem(subsystem: string | undefined): Prisma.PostingWhereInput {
  if (!subsystem) return {};
  return { subsystems: subsystem === NO_SUBSYSTEM ? { isEmpty: true } : { has: subsystem } };
}

export async function findingsWhere(db: Queryable, filter: FindingFilter): Promise<Prisma.FindingWhereInput> {
  const { postingId, seriesId, byAi, verdict, severity, reviewer, findingClass } = filter;
  const [isSample, invented, ofSeries] = await Promise.all([
    showsSample(db),
    read<{ id: number }>(db)`SELECT p.id FROM "Series" s JOIN "Posting" p ON "seriesId" = s.id WHERE "isSample"`,
    seriesId && seriesIdOf(db, seriesId),
  ]);
  const suggested = { findingClass: null, suggestedClass: findingClass === "none" ? null : findingClass };
  return {
    ...{ byAi, verdict, severity },
    postingId: postingId ?? (seriesId || isSample ? undefined : { notIn: invented.map(({ id }) => id) }),
    posting: seriesId || filter.subsystem ? { ...inSubsystem(filter.subsystem), seriesId: ofSeries } : undefined,
    // `in`, because Prisma reads % and _ as wildcards in an insensitive `equals`.
    authorName: reviewer ? { in: [reviewer], mode: "insensitive" } : undefined,
    OR: findingClass && (findingClass === "none" ? [suggested] : [{ findingClass }, suggested]),
  };
}

const MOST_PATHS_OFFERED = 500;

type FindingPlace = { number: number; title: string; paths: string[] };

/** Where a new finding on this posting can be placed. */
export function findingPlaces(db: Queryable, postingId: number): Promise<FindingPlace[]> {
  return read<FindingPlace>(
    db,
  )`SELECT number, title, CASE WHEN sum(cardinality(paths)) OVER (ORDER BY number) <= ${MOST_PATHS_OFFERED} THEN paths ELSE '{}' END AS paths
    FROM "Patch" WHERE "postingId" = ${postingId} ORDER BY number`;
}

/** The gravest first. The order ignores verdicts, so that a list holds still while it is worked through. */
export async function listFindings(
  db: Queryable,
  query: z.output<typeof findingQuerySchema>,
): Promise<Page<ListedFinding>> {
  const where = await findingsWhere(db, query);
  const [total, rows] = await Promise.all([
    db.finding.count({ where }),
    db.finding.findMany({
      where,
      include: {
        posting: { select: { seriesId: true, title: true, version: true, series: { select: { isSample: true } } } },
        patch: { select: { number: true } },
        sameAs: { select: { text: true } },
        verdicts: STANDING_VERDICTS,
      },
      orderBy: [{ preExisting: "asc" }, { severity: "desc" }, { postingId: "desc" }, { id: "asc" }],
      ...sliceOf(query),
    }),
  ]);
  const items = rows.map(
    ({ importKey, patchId, patch, sameAs, verdicts, posting: { series, ...posting }, ...finding }) => {
      const [judged = null] = verdicts.map(({ id, note, actorName, userId, createdAt }) => {
        return { id, note, actorName, userId, createdAt };
      });
      return {
        ...finding,
        judged,
        imported: importKey !== null,
        posting: { ...posting, ...series },
        patchNumber: patch?.number ?? null,
        sameAsText: sameAs?.text ?? null,
        checkingMinutes: sumKnown(verdicts.map(({ costEntry }) => costEntry?.minutes ?? null)),
      };
    },
  );
  return pageOf(items, total, query);
}
