import { isAbsolute, resolve } from "node:path";
import { z } from "zod";
import type { Database, Queryable, Tree } from "@/lib/db/client";
import { orNotFound, Refusal } from "@/lib/errors";
import { TREE_ROLES, type TreeRole } from "@/lib/fates/whereabouts";
import { forgetSightings } from "@/lib/services/identity/apply-sightings";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { loadTrees } from "@/lib/services/sightings/local-trees";
import { isRevisionText } from "@/lib/sources/git";

const MOST_TREES = 30;
const ENVIRONMENT = "OOPSDESK_KERNEL_TREE";

export const treeSchema = z.object({
  name: z
    .string()
    .trim()
    .min(1)
    .max(40)
    .regex(/^\P{Cc}*$/u)
    .describe("As pages show it, such as `6.12.y`."),
  role: z.enum(Object.keys(TREE_ROLES) as TreeRole[]),
  path: z
    .string()
    .trim()
    .max(1000)
    .regex(/^\P{Cc}*$/u)
    .refine(isAbsolute, "must be an absolute path on the server")
    .describe("A local clone, bare or not."),
  branch: z.string().trim().max(200).refine(isRevisionText, "must be a branch").default("HEAD"),
});

export type TreeState = "waiting" | "unreadable" | "shallow" | "read";

/** What only the next pass over a tree needs. */
const BOOKMARKS = { holdsUntil: true, edge: true, lastPatchId: true, revision: true, tagsHash: true } as const;

export type ListedTree = Omit<Tree, keyof typeof BOOKMARKS | "isShallow"> & { state: TreeState; sightingCount: number };

export async function listTrees(db: Queryable): Promise<ListedTree[]> {
  const trees = await db.tree.findMany({
    omit: BOOKMARKS,
    include: { _count: { select: { sightings: true } } },
    orderBy: { id: "asc" },
  });
  return trees.map(({ _count, isShallow, ...tree }) => ({
    ...tree,
    state: tree.problem ? "unreadable" : !tree.head ? "waiting" : isShallow ? "shallow" : "read",
    sightingCount: _count.sightings,
  }));
}

/** The folder is not tried here, since only the worker's machine may have it. */
export function addTree(db: Database, tree: z.output<typeof treeSchema>): Promise<{ id: number }> {
  return changingIdentity(db, async (tx) => {
    const trees = await tx.tree.findMany();
    const same = trees.find(
      ({ name, path, branch }) => name === tree.name || (path === tree.path && branch === tree.branch),
    );
    if (same)
      throw new Refusal(
        "conflict",
        `The tree “${same.name}” has that ${same.name === tree.name ? "name" : "branch"} already.`,
      );
    if (trees.length >= MOST_TREES) throw new Refusal("too_large", `At most ${MOST_TREES} trees can be read.`);
    return tx.tree.create({ data: tree, select: { id: true } });
  });
}

/** For a clone that has moved. What was read stays, and reading goes on from the last commit seen. */
export async function moveTree(
  db: Database,
  { id, ...place }: { id: number; path?: string; branch?: string },
): Promise<{ id: number }> {
  const tree = orNotFound(await db.tree.findUnique({ where: { id } }), `Tree ${id}`);
  if (tree.fromEnvironment && place.path && place.path !== tree.path)
    throw new Refusal("conflict", `Its folder is set by ${ENVIRONMENT}.`);
  return db.tree.update({ where: { id }, data: { ...place, checkedAt: null }, select: { id: true } });
}

/** What it showed is forgotten, and fates rest on the mail and the other trees again. */
export function removeTree(db: Database, id: number): Promise<{ id: number }> {
  return changingIdentity(db, async (tx) => {
    const tree = orNotFound(await tx.tree.findUnique({ where: { id } }), `Tree ${id}`);
    if (tree.fromEnvironment && process.env[ENVIRONMENT])
      throw new Refusal("conflict", `Unset ${ENVIRONMENT} first, or it comes back.`);
    await forgetSightings(tx, { treeId: id });
    return tx.tree.delete({ where: { id }, select: { id: true } });
  });
}

/** All trees, after making the one that the environment names the first of them. */
export async function treesWithEnvironment(db: Database): Promise<Tree[]> {
  const trees = await db.tree.findMany({ orderBy: [{ fromEnvironment: "desc" }, { id: "asc" }] });
  const given = process.env[ENVIRONMENT];
  const own = trees.find(({ fromEnvironment }) => fromEnvironment);
  if (!given || own?.path === resolve(given)) return trees;
  const place = { path: resolve(given), checkedAt: null, fromEnvironment: true };
  const name = own?.name ?? (trees.some((tree) => tree.name === "mainline") ? ENVIRONMENT : "mainline");
  await db.tree.upsert({
    where: { name },
    update: place,
    create: { ...place, name, role: "mainline", branch: "HEAD" },
  });
  return treesWithEnvironment(db);
}

/** The clone that commits are looked up in: the environment's, else the first that is mainline, else any. */
export async function firstTreePath(db: Queryable): Promise<string | null> {
  if (process.env[ENVIRONMENT]) return process.env[ENVIRONMENT];
  const trees = (await loadTrees(db)).filter(({ fromEnvironment }) => !fromEnvironment);
  return (trees.find(({ role }) => role === "mainline") ?? trees[0])?.path ?? null;
}
