import { chunked, earliest, groupBy, unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Database, Prisma, Tree } from "@/lib/db/client";
import { namedCommits, type StoredSought, saveReleases, soughtPatches, soughtRevision } from "@/lib/db/queries/trees";
import { isRefusal, Refusal } from "@/lib/errors";
import { COMMITTED_BEFORE_MS, Sought } from "@/lib/fates/commit-match";
import { TREE_ROLES } from "@/lib/fates/whereabouts";
import { COMMIT_HASH } from "@/lib/identity/commit";
import { applySightings } from "@/lib/services/identity/apply-sightings";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { threadPendingMail } from "@/lib/services/mail/pending-mail";
import { readHead, sightCode, type TreeHead } from "@/lib/sources/code-sightings";
import { commitsLeftBehind, pathsChangedBetween, type Walk } from "@/lib/sources/commit-log";
import { type MailedDiffs, sightCommits, type TreeSighting } from "@/lib/sources/commit-sightings";
import { commitsByHash, firstReleases, tagsHash } from "@/lib/sources/kernel-history";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { deriveBackportNeeds } from "./where-is-fix";

// Only the commits that something here is about are stored. So a pass has two parts: new commits are compared with
// everything, and what is new here is looked for in the history since its own date.

/** `from` is the last commit seen, or null when the history has to be read from its start. */
type Pass = { db: Database; tree: Tree; git: KernelTree; head: TreeHead; from: string | null; signal: AbortSignal };

const ROWS_AT_ONCE = 2000;

function mailedDiffsIn(db: Database): MailedDiffs {
  return async (ids) => {
    const rows = await db.patch.findMany({
      where: { messageId: { in: ids } },
      select: { messageId: true, diff: true },
    });
    return new Map(rows.map(({ messageId, diff }) => [messageId, diff]));
  };
}

function save({ db, tree }: Pass, sightings: TreeSighting[], replacing?: Prisma.SightingWhereInput): Promise<void> {
  const rows = sightings.map((sighting) => ({ ...sighting, treeId: tree.id, place: tree.name }));
  return changingIdentity(db, async (tx) => {
    if (!(await tx.tree.findUnique({ where: { id: tree.id } })))
      throw new Refusal("not_found", "The tree was removed.");
    await applySightings(tx, rows, replacing && { ...replacing, treeId: tree.id });
  });
}

/** Returns the hashes of the commits that it kept. */
async function search(pass: Pass, walk: Walk, sought: Sought): Promise<Set<string>> {
  const { db, git, tree, signal } = pass;
  const kept = new Set<string>();
  const looking = { sought, mailedDiffs: mailedDiffsIn(db), stage: TREE_ROLES[tree.role].stage };
  for await (const sightings of sightCommits(git, walk, looking, signal)) {
    if (sightings.length > 0) await save(pass, sightings);
    for (const { hash } of sightings) kept.add(hash ?? "");
  }
  return kept;
}

async function storedCommits(
  { db, tree }: Pass,
  where: Prisma.SightingWhereInput = {},
): Promise<{ hash: string; committedAt: Date }[]> {
  const rows = await db.sighting.groupBy({ by: ["hash", "at"], where: { treeId: tree.id, kind: "commit", ...where } });
  return rows.flatMap(({ hash, at }) => (hash ? [{ hash, committedAt: at }] : []));
}

/** Returns whether the history was rewritten. */
async function readNewCommits(pass: Pass, sought: Sought): Promise<boolean> {
  const { git, head, from, tree } = pass;
  const kept = await search(pass, { revisions: [head.hash, ...(from ? [`^${from}`] : [])] }, sought);
  // A shallow clone has cut its old commits off; the branch has not lost them.
  if (!tree.head || (!from && head.edge)) return false;
  const left = from ? await commitsLeftBehind(git, from, head.hash) : null;
  const gone =
    left?.size === 0
      ? []
      : (await storedCommits(pass))
          .map(({ hash }) => hash)
          .filter((hash) => !kept.has(hash) && (left?.has(hash) ?? true));
  for (const hashes of chunked(gone, ROWS_AT_ONCE)) await save(pass, [], { hash: { in: hashes } });
  return left ? left.size > 0 : tree.edge === head.edge;
}

async function askOldCommits(pass: Pass, patches: StoredSought[], mentions: string[]): Promise<void> {
  const hashes = mentions.filter((mention) => COMMIT_HASH.test(mention));
  const known = await commitsByHash(pass.git, hashes);
  // A title has no date, and a stable branch may hold the backport of a commit that its clone lacks.
  const isUndated = hashes.length < mentions.length || (pass.tree.role === "stable" && known.length < hashes.length);
  const first = earliest([
    ...patches.map(({ postedAt }) => postedAt),
    ...known.map(([, commit]) => commit.committedAt),
  ]);
  if (!first && !isUndated) return;
  const since = first && !isUndated ? new Date(+first - COMMITTED_BEFORE_MS) : null;
  await search(pass, { revisions: [pass.head.hash], since }, new Sought(patches, mentions));
}

/** For the patches that no commit was found for, wherever the answer may have changed. */
async function readCode(pass: Pass, patches: StoredSought[]): Promise<void> {
  const { db, git, tree, head, from, signal } = pass;
  if (tree.role !== "mainline" && !head.hasLittleHistory) return;
  const touched = from ? await pathsChangedBetween(git, from, head.hash) : null;
  const mayDiffer = ({ id, paths, postedAt }: StoredSought): boolean =>
    !touched ||
    id > tree.lastPatchId ||
    paths.some((path) => touched.has(path)) ||
    postedAt <= head.holdsUntil !== postedAt <= (tree.holdsUntil ?? 0);
  const found = await db.sighting.findMany({
    where: { treeId: tree.id, about: { not: null } },
    select: { about: true, kind: true },
  });
  const committed = new Set(found.flatMap(({ about, kind }) => (kind === "commit" ? [about] : [])));
  const judged = new Set(found.flatMap(({ about, kind }) => (kind === "commit" ? [] : [about])));
  const postings = [...groupBy(patches, ({ postingId }) => postingId).values()].filter(
    (own) => own.some(mayDiffer) && own.some(({ messageId }) => !committed.has(messageId) || judged.has(messageId)),
  );
  const looking = { mailedDiffs: mailedDiffsIn(db), stage: TREE_ROLES[tree.role].stage };
  for await (const { asked, sightings } of sightCode(git, head, postings, looking)) {
    signal.throwIfAborted();
    await save(
      pass,
      sightings.filter(({ about }) => !committed.has(about ?? "")),
      { kind: { not: "commit" }, about: { in: asked } },
    );
  }
}

async function nameReleases(pass: Pass, where: Prisma.SightingWhereInput): Promise<void> {
  const releases = await firstReleases(pass.git, await storedCommits(pass, { ...where, release: null }));
  if (releases.size > 0) await saveReleases(pass.db, pass.tree.id, releases);
}

/** Returns what the tree's row is to say from now on, or null when nothing has changed. */
async function catchUp(
  db: Database,
  tree: Tree,
  signal: AbortSignal,
): Promise<Prisma.TreeUpdateManyMutationInput | null> {
  const git = await KernelTree.open(tree.path);
  const [revision, tags] = [await soughtRevision(db), await tagsHash(git)];
  const head = await readHead(git, tree.branch);
  if (!head) throw new Refusal("invalid_input", `${tree.path} has no commit on ${tree.branch}.`);
  const from = tree.head && head.edge === tree.edge ? await git.resolveCommit(tree.head) : null;
  if (from === head.hash && revision === tree.revision && tags === tree.tagsHash) return null;

  const pass = { db, tree, git, head, from, signal };
  const isReleased = tree.role === "mainline" || tree.role === "stable";
  const hasStable = (await db.tree.count({ where: { role: "stable" } })) > 0;
  const [patches, named] = [await soughtPatches(db), await namedCommits(db, tree.id, isReleased && hasStable)];
  const unasked = named.flatMap(({ mention, isAsked }) => (isAsked ? [] : mention));
  const lastSighting = (await db.sighting.aggregate({ _max: { id: true } }))._max.id ?? 0;
  const isRewritten =
    from !== head.hash &&
    (await readNewCommits(
      pass,
      new Sought(
        patches,
        named.map(({ mention }) => mention),
      ),
    ));
  if (from)
    await askOldCommits(
      pass,
      patches.filter(({ id }) => id > tree.lastPatchId),
      unasked,
    );
  await readCode(pass, patches);
  if (isReleased) await nameReleases(pass, tags === tree.tagsHash ? { id: { gt: lastSighting } } : {});
  for (const some of chunked(unique(unasked), ROWS_AT_ONCE)) {
    await insertRows(
      db,
      "TreeQuestion",
      some.map((mention) => ({ treeId: tree.id, mention })),
      "skip",
    );
  }
  return {
    ...{ head: head.hash, headAt: head.at, holdsUntil: head.holdsUntil, isShallow: head.isShallow, edge: head.edge },
    ...{ revision, tagsHash: tags, rewrittenAt: isRewritten ? new Date() : undefined },
    lastPatchId: patches.reduce((last, { id }) => Math.max(last, id), tree.lastPatchId),
  };
}

/** One pass over a tree. If it fails or is cut off, nothing is lost, and the next starts from the same commit. */
export async function readTree(db: Database, id: number, signal: AbortSignal): Promise<void> {
  const tree = await db.tree.findUnique({ where: { id } });
  if (!tree) return;
  try {
    const read = await catchUp(db, tree, signal);
    await db.tree.updateMany({ where: { id }, data: { ...read, problem: null, checkedAt: new Date() } });
    if (!read) return;
    await threadPendingMail(db, signal);
    await deriveBackportNeeds(db);
  } catch (cause) {
    if (signal.aborted) return;
    if (!isRefusal(cause)) throw cause;
    await db.tree.updateMany({ where: { id }, data: { problem: cause.message, checkedAt: new Date() } });
  }
}
