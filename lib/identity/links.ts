import { groupBy, unique } from "@/lib/collections";
import { describeCommit, groupByCommit, mergeMentions } from "./commit";
import { BLANKET_FIX_BUGS, type EvidenceFact, isLandedFix, SIGHTED_SERIES } from "./evidence";

export type LinkableBug = { id: number; title: string; absorbedById: number | null; splitFromId: number | null };

/** Evidence that two bugs are one. */
export type Link = { from: number; to: number; basis: "dup" | "fix"; reason: string };

function dupLinks(bugs: LinkableBug[], evidence: EvidenceFact[]): Link[] {
  const originals = bugs.filter((bug) => bug.absorbedById === null && bug.splitFromId === null);
  const byTitle = groupBy(originals, (bug) => bug.title);
  return evidence.flatMap((fact): Link[] => {
    const target = fact.kind === "dup" && byTitle.get(fact.dupTitle ?? "")?.find((bug) => bug.id !== fact.bugId);
    if (!target) return [];
    const reason = `${fact.author ?? "Its source"} marked it as a duplicate of "${target.title}"`;
    return [{ from: fact.bugId, to: target.id, basis: "dup", reason }];
  });
}

function fixLinks(evidence: EvidenceFact[]): Link[] {
  return groupByCommit(evidence.filter((fact) => isLandedFix(fact) && fact.basis !== SIGHTED_SERIES)).flatMap(
    (mentions) => {
      const bugIds = unique(mentions.map((mention) => mention.bugId));
      if (bugIds.length > BLANKET_FIX_BUGS) return [];
      const reason = `Shares the fix ${describeCommit(mergeMentions(mentions))}`;
      // Every pair, so that the rest stay together when a person splits one off.
      return bugIds.flatMap((from, index) =>
        bugIds.slice(0, index).map((to): Link => ({ from, to, basis: "fix", reason })),
      );
    },
  );
}

/** Strongest first. Bugs and evidence must come in an order that does not depend on their arrival. */
export function evidenceLinks(bugs: LinkableBug[], evidenceInForce: EvidenceFact[]): Link[] {
  return [...dupLinks(bugs, evidenceInForce), ...fixLinks(evidenceInForce)];
}
