import { groupBy, unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { type Work, workOn } from "@/lib/db/queries/peoples-work";
import { bugsHolding, emptiedBugs, emptiedPostings, type Rows, withAbsorbed } from "@/lib/db/queries/removal";
import type { Actor } from "@/lib/services/actor";

/** Rows that are to go, with the bugs and postings that would be left empty, and what people did on those. */
export type Plan = Rows & { bugIds: number[]; postingIds: number[]; work: Work[] };

type Named = { count: number; titles: string[] };

export type WorkCount = { what: string; actorName: string; count: number; isOwn: boolean };

/** What a removal takes, or has taken. */
export type Removal = {
  reports: Named;
  bugs: Named;
  mail: Named;
  postings: Named;
  /** What sources said of bugs: fixes, duplicates, reproducers. */
  facts: number;
  work: WorkCount[];
};

const LISTED = 10;

const WORK_NAMES: Record<string, string> = {
  Decision: "decision",
  CandidateDecision: "candidate link",
  CandidateVerdict: "candidate judgement",
  DraftRun: "drafting run",
  Event: "note or assignment",
  MatchDecision: "answer to a suggestion",
  Reveal: "revealing date",
};

/** `bugIds` go whatever is left of them, and `doubtedBugIds` if nothing is. */
export async function planRemoval(
  tx: Queryable,
  rows: Rows,
  {
    bugIds: given = [],
    doubtedBugIds = [],
    importId = null,
  }: { bugIds?: number[]; doubtedBugIds?: number[]; importId?: number | null } = {},
): Promise<Plan> {
  const touched = unique([...doubtedBugIds, ...(await bugsHolding(tx, rows))]);
  const bugIds = await withAbsorbed(tx, [...given, ...(await emptiedBugs(tx, touched, rows, importId))]);
  const doomed = { ...rows, bugIds, postingIds: await emptiedPostings(tx, rows.messageIds) };
  return { ...doomed, work: await workOn(tx, doomed) };
}

export function isOwnWork(actor: Actor, { userId, actorName }: Work): boolean {
  return userId === null ? actorName === actor.name : userId === actor.userId;
}

export function countWork(actor: Actor, work: Work[]): WorkCount[] {
  return [...groupBy(work, ({ table, actorName, userId }) => `${table} ${userId} ${actorName}`).values()].map(
    (rows) => {
      const first = rows[0] as Work;
      const what = WORK_NAMES[first.table] ?? first.table.replace(/\B[A-Z]/g, " $&").toLowerCase();
      return {
        what,
        actorName: first.actorName,
        count: unique(rows.map(({ key }) => key)).length,
        isOwn: isOwnWork(actor, first),
      };
    },
  );
}

export async function describePlan(tx: Queryable, actor: Actor, plan: Plan): Promise<Removal> {
  const first = (ids: number[]): { where: { id: { in: number[] } } } => ({
    where: { id: { in: ids.slice(0, LISTED) } },
  });
  const named = (ids: number[], rows: { title: string }[]): Named => ({
    count: ids.length,
    titles: rows.map(({ title }) => title),
  });
  const select = { title: true };
  const mail = await tx.message.findMany({ ...first(plan.messageIds), select: { subject: true } });
  return {
    reports: named(plan.reportIds, await tx.report.findMany({ ...first(plan.reportIds), select })),
    bugs: named(plan.bugIds, await tx.bug.findMany({ ...first(plan.bugIds), select })),
    mail: named(
      plan.messageIds,
      mail.map(({ subject }) => ({ title: subject })),
    ),
    postings: named(plan.postingIds, await tx.posting.findMany({ ...first(plan.postingIds), select })),
    facts: plan.evidenceIds.length + plan.reproducerIds.length,
    work: countWork(actor, plan.work),
  };
}
