import type { KnownFacts } from "@/lib/candidate/patch-file";
import { groupBy } from "@/lib/collections";
import type { Cluster, Fate, Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { isRefusal } from "@/lib/errors";
import { titleKey } from "@/lib/fates/likeness";
import { groupByCommit, mergeMentions } from "@/lib/identity/commit";
import { evidenceInForce } from "@/lib/identity/evidence";
import { firstTreePath } from "@/lib/services/fates/trees";
import { KernelTree } from "@/lib/sources/kernel-tree";

export type KnownFix = {
  /** False while it is only posted. */
  merged: boolean;
  hash: string | null;
  title: string | null;
  reason: string | null;
  diff: string | null;
  diffSource: "tree" | "mail" | null;
  /** The posting that has a patch of its title. */
  postingId: number | null;
};

async function diffInTree(db: Queryable, hash: string): Promise<string | null> {
  try {
    const [[seen], first] = await Promise.all([
      read<{ path: string }>(db)`
        SELECT path FROM "Sighting" JOIN "Tree" tree ON tree.id = "treeId" WHERE hash = ${hash} AND kind = 'commit' LIMIT 1`,
      firstTreePath(db),
    ]);
    const path = seen?.path ?? first;
    const tree = path ? await KernelTree.open(path) : null;
    const commit = await tree?.resolveCommit(hash);
    if (!tree || !commit) return null;
    const command = ["show", "--format=", "--no-color", "--no-ext-diff", "--no-textconv"];
    return (await tree.git({ command, revisions: [commit], timeoutMs: 5000 })).text || null;
  } catch (error) {
    // A tree that has moved away must not take the page with it.
    if (isRefusal(error)) return null;
    throw error;
  }
}

/** The fix that a cluster's status rests on, with its diff if the kernel tree or the mail has it. */
export async function loadKnownFix(db: Queryable, cluster: Cluster): Promise<KnownFix | null> {
  const { status, fixHash: hash, fixTitle: title, statusReason: reason } = cluster;
  if ((!hash && !title) || (status !== "fixed" && status !== "fix_pending")) return null;
  const merged = status === "fixed";
  const [inTree, [mailed]] = await Promise.all([
    merged && hash ? diffInTree(db, hash) : null,
    read<{ diff: string; postingId: number }>(db)`
      SELECT diff, "postingId" FROM "Patch" patch JOIN "Posting" p ON p.id = "postingId"
      WHERE "titleKey" = ${titleKey(title ?? "")} AND patch.title = ${title} AND NOT EXISTS (SELECT FROM "Submission" WHERE "postingId" = p.id)
      ORDER BY "postedAt" DESC LIMIT 1`,
  ]);
  const diffSource = inTree ? "tree" : mailed ? "mail" : null;
  return {
    merged,
    hash,
    title,
    reason,
    diff: inTree ?? mailed?.diff ?? null,
    diffSource,
    postingId: mailed?.postingId ?? null,
  };
}

/** A candidate has merged when the patches that are its fix have, whatever became of the rest of its series. */
export function hasMerged(seriesFate: Fate, fixing: { fate: Fate }[]): boolean {
  return seriesFate === "merged" || (fixing.length > 0 && fixing.every(({ fate }) => fate === "merged"));
}

/** The commit for a Fixes tag. A person's word outranks a bisection, and bisections that disagree give none. */
export async function loadCause(db: Queryable, bugIds: number[]): Promise<KnownFacts["cause"]> {
  const rows = await db.evidence.findMany({ where: { bugId: { in: bugIds }, kind: "cause" } });
  const causes = [...groupBy(rows, ({ bugId }) => bugId).values()].flatMap(evidenceInForce);
  const stated = causes.filter(({ basis }) => basis !== "bisection");
  const commits = groupByCommit(stated.length > 0 ? stated : causes);
  if (stated.length === 0 && commits.length > 1) return null;
  const { commitHash: hash, commitTitle: title } = mergeMentions(commits[0] ?? []);
  return hash && title ? { hash, title, bisected: stated.length === 0 } : null;
}
