import { createHash } from "node:crypto";
import { groupBy } from "@/lib/collections";
import { COMMIT_HASH, hashKey } from "@/lib/identity/commit";
import { fixedCommits, readTrailers } from "@/lib/series/trailers";
import { DAY_MS } from "@/lib/text/dates";
import { storable } from "@/lib/text/decode";
import type { KernelTree } from "./kernel-tree";

export type TreeCommit = {
  hash: string;
  title: string;
  committedAt: Date;
  firstRelease: string | null;
  fixes: string[];
};

const LOG_FORMAT = ["log", "-z", "--no-show-signature", "--format=%H%n%ct%n%s%n%b"];
const WHOLE_HISTORY_MS = 600_000;

function readLog(text: string): TreeCommit[] {
  return text
    .split("\0")
    .filter(Boolean)
    .map((record) => {
      const [hash = "", seconds, title = "", ...body] = storable(record).split("\n");
      const fixes = fixedCommits(readTrailers(body.join("\n"))).map((commit) => commit.hash);
      return { hash, title, committedAt: new Date(Number(seconds) * 1000), firstRelease: null, fixes };
    });
}

/** Changes whenever a fetch or a commit may have brought something new. */
export async function treeState(tree: KernelTree): Promise<string> {
  const { bytes } = await tree.git({ command: ["show-ref", "--head"], answers: [1] });
  return createHash("sha256").update(bytes).digest("hex").slice(0, 16);
}

export async function tagsHash(tree: KernelTree): Promise<string> {
  const { bytes } = await tree.git({ command: ["show-ref", "--tags"], answers: [1] });
  return createHash("sha256").update(bytes).digest("hex").slice(0, 16);
}

export async function commitsByHash(tree: KernelTree, hashes: string[]): Promise<[string, TreeCommit][]> {
  if (hashes.length === 0) return [];
  const asked = await tree.git({
    command: ["cat-file", "--batch-check"],
    input: hashes.map((hash) => `${hash}^{commit}\n`).join(""),
  });
  const found = [...asked.text.matchAll(/^([0-9a-f]+) commit /gm)].map((match) => match[1] as string);
  if (found.length === 0) return [];
  const commits = readLog(
    (await tree.git({ command: [...LOG_FORMAT, "--no-walk", "--stdin"], input: `${found.join("\n")}\n` })).text,
  );
  const byStart = groupBy(commits, ({ hash }) => hashKey(hash));
  return hashes.flatMap((hash) =>
    (byStart.get(hashKey(hash)) ?? [])
      .filter((commit) => commit.hash.startsWith(hash))
      .map((commit): [string, TreeCommit] => [hash, commit]),
  );
}

/** In one pass over the history. Each title is glued to its option, so git cannot read it as another. */
async function titled(tree: KernelTree, titles: string[], revision: string, since?: Date): Promise<TreeCommit[]> {
  if (titles.length === 0) return [];
  const filters = [...titles.map((title) => `--grep=${title}`), ...(since ? [`--since=${since.toISOString()}`] : [])];
  const command = [...LOG_FORMAT, "--no-merges", "--fixed-strings", ...filters];
  const { text } = await tree.git({ command, revisions: [revision], answers: [128], timeoutMs: WHOLE_HISTORY_MS });
  return readLog(text).filter((commit) => titles.includes(commit.title));
}

/**
 * The first `v` tag that holds each commit, for those that one does. It lists one release at a time, and only those that
 * are late enough: `git name-rev` would hold the kernel's whole history in memory.
 */
export async function firstReleases(
  tree: KernelTree,
  commits: Pick<TreeCommit, "hash" | "committedAt">[],
): Promise<Map<string, string>> {
  const releases = new Map<string, string>();
  if (commits.length === 0) return releases;
  const { text } = await tree.git({
    command: ["for-each-ref", "--format=%(creatordate:unix) %(refname:strip=2)", "refs/tags/v[0-9]*"],
  });
  const tags = [...text.matchAll(/^(\d+) (v[\d.]+(?:-rc\d+)?)$/gm)]
    .map(([, seconds, name = ""]) => ({
      name,
      at: Number(seconds) * 1000,
      order: name.includes("-rc") ? name.replace("-rc", ".0.0.") : `${name}.0.1`,
    }))
    .sort((a, b) => a.order.localeCompare(b.order, "en", { numeric: true }));
  let pending = commits;
  for (const [index, { name, at }] of tags.entries()) {
    if (!pending.some(({ committedAt }) => +committedAt <= at + DAY_MS)) continue;
    const revisions = [
      `refs/tags/${name}`,
      ...tags.slice(Math.max(0, index - 1), index).map((tag) => `^refs/tags/${tag.name}`),
    ];
    const listed = await tree.git({ command: ["rev-list"], revisions, answers: [128], timeoutMs: WHOLE_HISTORY_MS });
    const released = new Set(listed.text.split("\n"));
    for (const { hash } of pending) if (released.has(hash)) releases.set(hash, name);
    pending = pending.filter(({ hash }) => !released.has(hash));
  }
  return releases;
}

/** Finds commits by hash or by title. A title that several commits have names none of them. */
export async function lookUpCommits(tree: KernelTree, mentions: string[]): Promise<Map<string, TreeCommit>> {
  const found = new Map(
    await commitsByHash(
      tree,
      mentions.filter((mention) => COMMIT_HASH.test(mention)),
    ),
  );
  const titles = mentions.filter((mention) => !COMMIT_HASH.test(mention));
  for (const [title, [commit, another]] of groupBy(await titled(tree, titles, "HEAD"), ({ title }) => title)) {
    if (commit && !another) found.set(title, commit);
  }
  const releases = await firstReleases(tree, [...found.values()]);
  for (const commit of found.values()) commit.firstRelease = releases.get(commit.hash) ?? null;
  return found;
}

/** Null when the tree lacks that kernel, or knows only a release before it. A backport counts, by its title. */
export async function kernelHoldsFix(
  tree: KernelTree,
  kernel: string,
  fix: Pick<TreeCommit, "hash" | "title" | "committedAt">,
): Promise<boolean | null> {
  const revision = await tree.resolveCommit(kernel);
  if (!revision) return null;
  const { status } = await tree.git({
    command: ["merge-base", "--is-ancestor"],
    revisions: [fix.hash, revision],
    answers: [1, 128],
  });
  if (status === 0) return true;
  // The same patch may have been applied in another tree some weeks earlier.
  const since = new Date(+fix.committedAt - 90 * DAY_MS);
  if ((await titled(tree, [fix.title], revision, since)).length > 0) return true;
  return status === 1 && COMMIT_HASH.test(kernel) ? false : null;
}
