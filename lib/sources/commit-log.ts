import { isRefusal } from "@/lib/errors";
import type { LoggedCommit } from "@/lib/fates/commit-match";
import { type FileDiff, parseDiff } from "@/lib/series/diff";
import { storable } from "@/lib/text/decode";
import { streamGit } from "./git";
import type { KernelTree } from "./kernel-tree";

/** A stretch of history: full hashes and `^` exclusions as `git log` takes them, back to a date. */
export type Walk = { revisions: string[]; since?: Date | null };

const FORMAT = "--format=%H%n%ct%n%P%n%an%n%ae%n%s%n%b";
const DIFF = ["diff-tree", "--stdin", "-r", "--no-ext-diff", "--no-textconv", "--format=%x00%H"];

/** Git keeps every commit that it has walked in memory, so a long history is walked by several processes in turn. */
const COMMITS_PER_PROCESS = 100_000;

type Logged = LoggedCommit & { parents: string[] };

function readRecord(record: string): Logged {
  const [hash = "", seconds, parents = "", authorName = "", address = "", title = "", ...body] = record.split("\n");
  const named = { hash, authorName, authorAddress: address.toLowerCase(), title, body: body.join("\n") };
  return {
    ...named,
    at: new Date(Number(seconds) * 1000),
    isRoot: !parents,
    parents: parents ? parents.split(" ") : [],
  };
}

async function* logSlice(tree: KernelTree, { revisions, since }: Walk, most: number): AsyncGenerator<Logged[]> {
  const limits = [`--max-count=${most}`, ...(since && +since > 0 ? [`--since=${since.toISOString()}`] : [])];
  const command = ["log", "-z", "--no-show-signature", "--no-notes", "--encoding=UTF-8", FORMAT, ...limits, "--stdin"];
  let rest = "";
  for await (const text of streamGit(tree.folder, { command, input: `${revisions.join("\n")}\n` })) {
    const records = (rest + text).split("\0");
    rest = records.pop() ?? "";
    yield records.map(readRecord);
  }
}

/** As a number, since a piece of a string keeps all the text that it was cut from in memory. */
const shortened = (hash: string): bigint => BigInt(`0x${hash.slice(0, 24)}`);

/** Newest first and without merges, a pipe's worth at a time. Where clocks were wrong, a commit may come twice. */
export async function* logCommits(
  tree: KernelTree,
  { revisions, since }: Walk,
  slice = COMMITS_PER_PROCESS,
): AsyncGenerator<LoggedCommit[]> {
  const excluded = revisions.filter((revision) => revision.startsWith("^"));
  const unwalked = new Set(revisions.filter((revision) => !revision.startsWith("^")));
  for (let count = slice; count === slice && unwalked.size > 0; ) {
    const walked = new Set<bigint>();
    for await (const commits of logSlice(tree, { revisions: [...unwalked, ...excluded], since }, slice)) {
      for (const { hash, parents } of commits) {
        unwalked.delete(hash);
        walked.add(shortened(hash));
        for (const parent of parents) if (!walked.has(shortened(parent))) unwalked.add(parent);
      }
      yield commits.filter(({ parents }) => parents.length < 2);
    }
    count = walked.size;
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
