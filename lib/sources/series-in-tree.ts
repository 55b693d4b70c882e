import { posix } from "node:path";
import { isC } from "@/lib/desk-check/final-files";
import type { CheckablePosting, GateInput } from "@/lib/desk-check/input";
import { readRemovals } from "@/lib/desk-check/series-code";
import { removedDefinitions } from "@/lib/desk-check/stale-comments";
import { Refusal } from "@/lib/errors";
import { parseDiff } from "@/lib/series/diff";
import type { KernelTree } from "./kernel-tree";

export type RangePatch = CheckablePosting["patches"][number] & { messageId: string; diffText: string };

const MAX_COMMITS = 500;
const MAX_FILES = 500;
const MAX_NEIGHBOURS = 50;
/** Spelled out so that the user's git configuration cannot change the output. */
const PLAIN_PATCHES =
  "--patch --unified=3 --find-renames --no-color --no-ext-diff --no-textconv --no-relative --no-show-signature --src-prefix=a/ --dst-prefix=b/";

/** A range's commits as patches, oldest first, without merges. A patch's id is its commit's hash. */
export async function readRange(tree: KernelTree, range: string): Promise<RangePatch[]> {
  const call = { revisions: [range], paths: [] };
  const count = Number((await tree.git({ command: ["rev-list", "--count", "--no-merges"], ...call })).text);
  if (count === 0) throw new Refusal("invalid_input", `The range ${range} holds no commits.`);
  if (count > MAX_COMMITS)
    throw new Refusal("too_large", `The range ${range} holds ${count} commits; the limit is ${MAX_COMMITS}.`);
  const command = ["log", "--reverse", "--no-merges", "--format=%x00%H%x00%s%x00%b%x00", ...PLAIN_PATCHES.split(" ")];
  const fields = (await tree.git({ command, ...call })).text.split("\0");
  return Array.from({ length: count }, (_, position) => {
    const [messageId = "", title = "", commitMessage = "", diffText = ""] = fields.slice(4 * position + 1);
    return { messageId, index: position + 1, title, commitMessage, diffText, files: parseDiff(diffText) };
  });
}

/** The blob that each file's first diff was made against, from git's "index" lines. */
function originalBlobs(diffTexts: string[]): Map<string, string> {
  const headers = diffTexts.flatMap((text) => [...text.matchAll(/^index ([0-9a-f]{7,64})\.\..*\n--- a\/(.*)$/gm)]);
  return new Map(headers.reverse().map(([, hash = "", path = ""]) => [path, hash]));
}

/** Files beside the changed ones that mention a name which the series removes: their comments may go stale. */
async function neighbours(tree: KernelTree, input: GateInput, paths: string[], base: string): Promise<string[]> {
  const names = [...removedDefinitions(readRemovals(input))];
  const folders = [...new Set(paths.map(posix.dirname))].filter((folder) => !/^\/|\.\./.test(folder));
  if (names.length === 0 || folders.length === 0) return [];
  const { text } = await tree.git({
    command: ["grep", "--files-with-matches", "--full-name", "--null", "--no-color", "--max-depth=0", "-wF", "-f", "-"],
    revisions: [base],
    paths: folders,
    input: names.join("\n"),
    answers: [1],
  });
  const found = text.split("\0").map((name) => name.slice(base.length + 1));
  return found.filter((path) => isC(path) && !paths.includes(path)).slice(0, MAX_NEIGHBOURS);
}

/**
 * Gives the gates the whole of each changed C file: the very blob that the diff names if the tree has it,
 * else the file at `revision`. The gates drop a file that the hunks do not fit.
 */
export async function withBaseFiles(
  input: GateInput,
  diffTexts: string[],
  tree: KernelTree,
  revision = "HEAD",
): Promise<GateInput> {
  const base = await tree.resolveCommit(revision);
  if (!base) return input;
  const changed = new Set(input.patches.flatMap(({ files }) => files.flatMap(({ oldPath }) => oldPath ?? [])));
  const own = [...changed].filter(isC).slice(0, MAX_FILES);
  const paths = [...own, ...(await neighbours(tree, input, own, base))];
  const blobs = originalBlobs(diffTexts);
  const texts = await tree.readBlobs(paths.flatMap((path) => [blobs.get(path) ?? "", `${base}:${path}`]));
  const baseFiles = new Map<string, string>();
  for (const [index, path] of paths.entries()) {
    const text = texts[2 * index] ?? texts[2 * index + 1];
    if (typeof text === "string") baseFiles.set(path, text);
  }
  return { ...input, baseFiles };
}
