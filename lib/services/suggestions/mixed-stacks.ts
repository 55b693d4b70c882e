import { z } from "zod";
import { groupBy } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { newestCrashes } from "@/lib/db/queries/match-inputs";
import { anyId, read } from "@/lib/db/read";
import { orNotFound } from "@/lib/errors";
import { storedCrash } from "@/lib/services/reports/parsed-columns";
import { findMixedStacks } from "@/lib/suggestions/mixed-stacks";

export const MOST_REPORTS_COMPARED = 200;

const groupsSchema = z.array(z.object({ reportIds: z.array(z.number()), distinctive: z.array(z.string()) }));

export type MixedBug = {
  bug: { id: number; title: string; reportCount: number };
  /** The largest first. Each of the others is a proposed split. */
  groups: z.infer<typeof groupsSchema>;
};

/** Their reports are read together. */
const BUGS_AT_ONCE = 20;

/** Compares the stacks of each bug's newest reports, and stores the groups when they clearly differ. */
export async function checkStacks(db: Queryable, bugIds: number[]): Promise<void> {
  const mixed = new Set<number>();
  for (let start = 0; start < bugIds.length; start += BUGS_AT_ONCE) {
    const crashes = await newestCrashes(db, bugIds.slice(start, start + BUGS_AT_ONCE), MOST_REPORTS_COMPARED);
    for (const [bugId, own] of groupBy(crashes, (report) => report.bugId)) {
      const found = findMixedStacks(own.map((report) => ({ id: report.id, crash: storedCrash(report) })));
      const groups = found.map(({ reports, distinctive }) => ({ reportIds: reports.map(({ id }) => id), distinctive }));
      if (groups.length === 0) continue;
      mixed.add(bugId);
      await db.mixedStacks.upsert({ where: { bugId }, create: { bugId, groups }, update: { groups } });
    }
  }
  const alike = bugIds.filter((id) => !mixed.has(id));
  if (alike.length > 0) await db.mixedStacks.deleteMany({ where: { bugId: { in: alike } } });
}

export async function mixedStacksIn(db: Queryable, bugIds: number[]): Promise<MixedBug[]> {
  // A split shows at once, without waiting for the job to look again.
  const rows = await read<MixedBug["bug"] & Pick<MixedBug, "groups"> & { dismissedGroups: number; present: number[] }>(
    db,
  )`
    SELECT id, title, "reportCount", groups, "dismissedGroups", ARRAY(
      SELECT id FROM "Report" WHERE "bugId" = m."bugId" AND id = ANY(ARRAY(SELECT jsonb_path_query(groups, '$[*].reportIds[*]')::int))
    ) AS present FROM "MixedStacks" m JOIN "Bug" ON id = "bugId" WHERE "bugId" = ${anyId(bugIds)} ORDER BY id`;
  return rows.flatMap(({ groups: proposed, dismissedGroups, present, ...bug }) => {
    const groups = proposed
      .map((group) => ({ ...group, reportIds: group.reportIds.filter((id) => present.includes(id)) }))
      .filter((group) => group.reportIds.length > 0);
    return groups.length > Math.max(1, dismissedGroups) ? { bug, groups } : [];
  });
}

/** A dismissed warning stays away until a stack of yet another shape arrives. */
export async function dismissMixedStacks(db: Queryable, bugId: number, dismissed: boolean): Promise<void> {
  const found = await db.mixedStacks.findUnique({ where: { bugId } });
  const { groups } = orNotFound(found, `A warning about the stacks of bug ${bugId}`);
  const dismissedGroups = dismissed ? groupsSchema.parse(groups).length : 0;
  await db.mixedStacks.updateMany({ where: { bugId }, data: { dismissedGroups } });
}
