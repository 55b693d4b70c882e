import { z } from "zod";
import { insertRows } from "@/lib/db/bulk";
import type { Database } from "@/lib/db/client";
import { crashesAfterFixes, lineageRevision, unaskedMentions } from "@/lib/db/queries/lineage";
import { isRefusal } from "@/lib/errors";
import { commitKeysOf } from "@/lib/identity/commit";
import { kernelRevision } from "@/lib/lineage/kernel-revision";
import { firstTreePath } from "@/lib/services/fates/trees";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { kernelHoldsFix, lookUpCommits, treeState } from "@/lib/sources/kernel-history";
import { KernelTree } from "@/lib/sources/kernel-tree";

const consultationSchema = z.object({ revision: z.string(), at: z.number(), error: z.string().nullable() });

/** The last pass over the tree; null where no worker has a tree. */
export const TREE_CONSULTATION: Setting<z.output<typeof consultationSchema> | null> = {
  key: "treeConsultation",
  schema: consultationSchema.nullable(),
  fallback: null,
};

const TREE_SOURCE = "kernel-tree";

const COMMITS_PER_PASS = 400;
/** New data is looked up soon; the tree itself may have been fetched, so it is asked now and then anyway. */
const PAUSE_MS = { changed: 5000, unchanged: 15 * 60_000 };

export async function isConsultationDue(db: Database): Promise<boolean> {
  if (!(await firstTreePath(db))) return false;
  const last = await readSetting(db, TREE_CONSULTATION);
  if (!last) return true;
  return Date.now() - last.at > PAUSE_MS[last.revision === (await lineageRevision(db)) ? "unchanged" : "changed"];
}

async function learnCommits(db: Database, tree: KernelTree, state: string, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const mentions = await unaskedMentions(db, state, COMMITS_PER_PASS);
    if (mentions.length === 0) return;
    const found = await lookUpCommits(tree, mentions);
    await db.$transaction([
      db.knownCommit.deleteMany({ where: { mention: { in: mentions } } }),
      db.knownCommit.createMany({
        data: mentions.map((mention) => ({ mention, treeState: state, ...found.get(mention) })),
      }),
    ]);
  }
}

/** A fix's Fixes: line names the cause. These rows are derived, so they go again when the fix is withdrawn. */
async function deriveCauses(db: Database): Promise<void> {
  const commits = new Map(
    (await db.knownCommit.findMany({ where: { hash: { not: null } } })).map((commit) => [commit.mention, commit]),
  );
  const fixed = await db.cluster.findMany({
    where: { status: "fixed" },
    select: { leadBugId: true, fixHash: true, fixTitle: true },
  });
  const wanted = new Map(
    fixed.flatMap(({ leadBugId: bugId, fixHash, fixTitle }) =>
      (commits.get(fixHash ?? fixTitle ?? "")?.fixes ?? []).map((commitHash) => {
        const mention = { commitHash, commitTitle: commits.get(commitHash)?.title ?? null };
        const row = { bugId, kind: "cause", basis: "fixes-tag", ...mention, commitKeys: commitKeysOf(mention) };
        return [
          `${bugId} ${commitHash}`,
          { ...row, source: TREE_SOURCE, contentHash: `${TREE_SOURCE}:${commitHash}` },
        ] as const;
      }),
    ),
  );
  const stored = await db.evidence.findMany({
    where: { source: TREE_SOURCE },
    select: { id: true, bugId: true, commitHash: true },
  });
  const stale = stored.filter(({ bugId, commitHash }) => !wanted.delete(`${bugId} ${commitHash}`));
  if (stale.length + wanted.size === 0) return;
  await changingIdentity(db, async (tx) => {
    await tx.evidence.deleteMany({ where: { id: { in: stale.map(({ id }) => id) } } });
    await insertRows(tx, "Evidence", [...wanted.values()], "skip");
  });
}

async function checkKernels(db: Database, tree: KernelTree, state: string, signal: AbortSignal): Promise<void> {
  const answered = await db.fixPresence.findMany({ where: { OR: [{ holds: { not: null } }, { treeState: state }] } });
  const done = new Set(answered.map(({ fixHash, kernel }) => `${fixHash} ${kernel}`));
  for (const crash of await crashesAfterFixes(db)) {
    const { fixHash } = crash;
    const kernel = kernelRevision(crash);
    if (signal.aborted || !kernel || done.has(`${fixHash} ${kernel}`)) continue;
    done.add(`${fixHash} ${kernel}`);
    const { title, committedAt } = await db.knownCommit.findFirstOrThrow({ where: { hash: fixHash } });
    const holds = await kernelHoldsFix(tree, kernel, {
      hash: fixHash,
      title: title ?? "",
      committedAt: committedAt ?? new Date(0),
    });
    const answer = { holds, treeState: state };
    await db.fixPresence.upsert({
      where: { fixHash_kernel: { fixHash, kernel } },
      create: { fixHash, kernel, ...answer },
      update: answer,
    });
  }
}

/** Fills in commit dates, first releases, causes, and whether crashing kernels hold their fix. */
export async function consultTree(db: Database, signal: AbortSignal): Promise<void> {
  const revision = await lineageRevision(db);
  let error: string | null = null;
  try {
    const path = await firstTreePath(db);
    if (!path) return;
    const tree = await KernelTree.open(path);
    const state = await treeState(tree);
    await learnCommits(db, tree, state, signal);
    await deriveCauses(db);
    await checkKernels(db, tree, state, signal);
  } catch (cause) {
    if (!isRefusal(cause)) throw cause;
    error = cause.message;
  }
  if (!signal.aborted) await writeSetting(db, TREE_CONSULTATION, { revision, at: Date.now(), error });
}
