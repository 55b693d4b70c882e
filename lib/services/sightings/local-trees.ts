import { existsSync } from "node:fs";
import type { Queryable, Tree } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { isRefusal } from "@/lib/errors";
import { KernelTree } from "@/lib/sources/kernel-tree";

export type TreeCommit = { tree: KernelTree; commit: string; revision: string };

export function loadTrees(db: Queryable): Promise<Tree[]> {
  return read<Tree>(db)`SELECT * FROM "Tree" ORDER BY id`;
}

/** The trees that are on this machine, with the environment's first. */
export async function localTreePaths(db: Queryable): Promise<{ path: string; branch: string }[]> {
  const added = (await loadTrees(db)).filter(({ fromEnvironment }) => !fromEnvironment);
  const own = process.env.OOPSDESK_KERNEL_TREE;
  return [...(own ? [{ path: own, branch: "HEAD" }] : []), ...added].filter(({ path }) => existsSync(path));
}

/** The commits that these revisions name in any local tree, in their order. "HEAD" stands for each tree's branch. */
export async function treeCommits(db: Queryable, revisions: string[]): Promise<TreeCommit[]> {
  const trees = [];
  for (const { path, branch } of await localTreePaths(db)) {
    try {
      trees.push({ tree: await KernelTree.open(path), branch });
    } catch (error) {
      // Settings shows why a tree cannot be read.
      if (!isRefusal(error)) throw error;
    }
  }
  const found = new Map<string, TreeCommit>();
  for (const revision of revisions) {
    for (const { tree, branch } of trees) {
      const commit = await tree.resolveCommit(revision === "HEAD" ? branch : revision);
      if (commit && !found.has(commit)) found.set(commit, { tree, commit, revision });
    }
  }
  return [...found.values()];
}
