import { isRefusal } from "@/lib/errors";
import type { LoggedCommit } from "@/lib/fates/commit-match";
import { type FileDiff, parseDiff } from "@/lib/series/diff";
import { storable } from "@/lib/text/decode";
import { streamGit } from "./git";
import type { KernelTree } from "./kernel-tree";

/** A stretch of history: revisions and `^` exclusions as `git log` takes them, back to a date. */
export type Walk = { revisions: string[]; since?: Date | null };

const FORMAT = "--format=%H%n%ct%n%P%n%an%n%ae%n%s%n%b";
const DIFF = ["diff-tree", "--stdin", "-r", "--no-ext-diff", "--no-textconv", "--format=%x00%H"];

/** Newest first, without merges, and never more than a pipe's worth in memory. */
export async function* logCommits(tree: KernelTree, { revisions, since }: Walk): AsyncGenerator<LoggedCommit[]> {
  const limit = since && +since > 0 ? [`--since=${since.toISOString()}`] : [];
  const command = [
    "log",
    "-z",
    "--no-merges",
    "--no-show-signature",
    "--no-notes",
    "--encoding=UTF-8",
    FORMAT,
    ...limit,
  ];
  let rest = "";
  for await (const text of streamGit(tree.folder, { command, revisions, paths: [] })) {
    const records = (rest + text).split("\0");
    rest = records.pop() ?? "";
    yield records.map((record) => {
      const [hash = "", seconds, parents, authorName = "", address = "", title = "", ...body] = record.split("\n");
      const at = new Date(Number(seconds) * 1000);
      return {
        hash,
        at,
        isRoot: !parents,
        authorName,
        authorAddress: address.toLowerCase(),
        title,
        body: body.join("\n"),
      };
    });
  }
}

/** A partial clone lacks old files. Its commits are then matched without their diffs. */
async function describeEach(tree: KernelTree, hashes: string[], options: string[]): Promise<[string, string][]> {
  if (hashes.length === 0) return [];
  try {
    const { text } = await tree.git({ command: [...DIFF, ...options], input: `${hashes.join("\n")}\n` });
    return text
      .split(/(?:^|(?<=\n))\0(?=[0-9a-f]{40,64}\n)/)
      .filter(Boolean)
      .map((record) => [record.slice(0, record.indexOf("\n")), storable(record.slice(record.indexOf("\n")))]);
  } catch (error) {
    if (isRefusal(error) && /promisor|lazy fetch|unable to read|printed more than|not allowed/.test(error.message))
      return [];
    throw error;
  }
}

export async function changedPaths(tree: KernelTree, hashes: string[]): Promise<Map<string, string[]>> {
  const records = await describeEach(tree, hashes, ["--name-only"]);
  return new Map(records.map(([hash, text]) => [hash, text.split("\n").filter(Boolean)]));
}

export async function commitDiffs(tree: KernelTree, hashes: string[]): Promise<Map<string, FileDiff[]>> {
  return new Map((await describeEach(tree, hashes, ["-p", "-M"])).map(([hash, text]) => [hash, parseDiff(text)]));
}

/** The commits that a branch had at `from` and no longer has at `to`: none, unless it was rewritten. */
export async function commitsLeftBehind(tree: KernelTree, from: string, to: string): Promise<Set<string>> {
  const { text } = await tree.git({ command: ["rev-list"], revisions: [from, `^${to}`] });
  return new Set(text.split("\n").filter(Boolean));
}

export async function pathsChangedBetween(tree: KernelTree, from: string, to: string): Promise<Set<string>> {
  const { text } = await tree.git({ command: ["diff-tree", "-r", "--name-only"], revisions: [from, to] });
  return new Set(text.split("\n"));
}
