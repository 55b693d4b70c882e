import { groupBy, unique } from "@/lib/collections";
import type { Queryable, TreeQuestion } from "@/lib/db/client";
import { sightingsByKeys } from "@/lib/db/queries/sightings";
import { anyText, read } from "@/lib/db/read";
import { hasHash } from "@/lib/fates/named-fix";
import { hashKeyOf } from "@/lib/fates/sighting";
import type { StableBranch } from "@/lib/fates/whereabouts";
import { loadTrees } from "@/lib/services/sightings/local-trees";

/** The stable trees, each able to say whether it holds any of these commits, or its backport. */
export async function stableBranches(db: Queryable, causes: string[]): Promise<StableBranch[]> {
  const [trees, sightings, questions] = await Promise.all([
    loadTrees(db).then((all) => all.filter(({ role }) => role === "stable")),
    sightingsByKeys(db, { hashKey: unique(causes.flatMap((hash) => hashKeyOf({ hash }) ?? [])) }),
    read<TreeQuestion>(db)`SELECT * FROM "TreeQuestion" WHERE mention = ${anyText(unique(causes))}`,
  ]);
  const commits = groupBy(
    sightings.filter(({ kind }) => kind === "commit"),
    (one) => one.hashKey,
  );
  const asked = new Set(questions.map(({ treeId, mention }) => `${treeId} ${mention}`));
  return trees.map(({ id, name, branch, isShallow }) => ({
    name,
    treeId: id,
    series: /\d+\.\d+/.exec(`${branch} ${name}`)?.[0] ?? null,
    holds(cause): boolean | null {
      const found = (commits.get(hashKeyOf({ hash: cause })) ?? []).filter((commit) => hasHash(commit, cause));
      if (!asked.has(`${id} ${cause}`)) return null;
      // A hash that no tree has may be mistyped, or from before a rebase.
      return found.some(({ treeId }) => treeId === id) || (found.length > 0 && !isShallow ? false : null);
    },
  }));
}
