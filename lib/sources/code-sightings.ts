import { chunked, unique } from "@/lib/collections";
import { presenceOf, shouldHoldUntil, treeFile } from "@/lib/fates/code-presence";
import type { SoughtPatch } from "@/lib/fates/commit-match";
import type { Stage } from "@/lib/fates/sighting";
import { parseDiff } from "@/lib/series/diff";
import type { MailedDiffs, TreeSighting } from "./commit-sightings";
import type { KernelTree } from "./kernel-tree";

export type TreeHead = {
  hash: string;
  at: Date;
  /** See `shouldHoldUntil`. */
  holdsUntil: Date;
  isShallow: boolean;
  /** Shallow, or made from a tarball: its code is all that there is to go by. */
  hasLittleHistory: boolean;
  /** Where a shallow clone's history ends. It changes when the clone is deepened. */
  edge: string;
};

const POSTINGS_PER_READ = 25;
/** With its whole history, a tree shows a patch by its commit, unless that was squashed or written again. */
const LINES_WITHOUT_A_COMMIT = 8;
const LEAST_HISTORY = 1000;

/** Null when the tree has no such branch. */
export async function readHead(tree: KernelTree, branch: string): Promise<TreeHead | null> {
  const hash = await tree.resolveCommit(branch);
  if (!hash) return null;
  const ask = async (command: string[], revisions: string[] = []): Promise<string> =>
    (await tree.git({ command, revisions })).text.trim();
  const at = new Date(Number(await ask(["log", "-1", "--no-show-signature", "--format=%ct"], [hash])) * 1000);
  const isCut = (await ask(["rev-parse", "--is-shallow-repository"])) === "true";
  const commits = Number(await ask(["rev-list", "--count", `--max-count=${LEAST_HISTORY}`], [hash]));
  const edge = isCut ? (await ask(["rev-list", "--max-parents=0"], [hash])).split("\n").sort().join(" ") : "";
  const holdsUntil = shouldHoldUntil(at, await tree.readFile("Makefile", hash));
  return {
    hash,
    at,
    holdsUntil,
    isShallow: isCut || commits === 1,
    hasLittleHistory: isCut || commits < LEAST_HISTORY,
    edge,
  };
}

/** The folders that the tree has, of those that these paths are in. A patch for another project is in none. */
async function knownFolders(tree: KernelTree, head: string, paths: string[]): Promise<Set<string>> {
  const folders = unique(paths.flatMap((path) => /^[\w-]+\/[\w-]+(?=\/)/.exec(path) ?? []));
  const input = folders.map((folder) => `${head}:${folder}\n`).join("");
  const answers = (await tree.git({ command: ["cat-file", "--batch-check"], input })).text.split("\n");
  return new Set(folders.filter((_, index) => answers[index]?.includes(" tree ")));
}

/** Looks for each posting's patches in the code at the head. Only mainline can show that one is absent. */
export async function* sightCode(
  tree: KernelTree,
  head: TreeHead,
  postings: SoughtPatch[][],
  { mailedDiffs, stage }: { mailedDiffs: MailedDiffs; stage: Stage },
): AsyncGenerator<{ asked: string[]; sightings: TreeSighting[] }> {
  // Neighbours in this order read the same files.
  const byPath = postings.toSorted((a, b) => (a[0]?.paths[0] ?? "").localeCompare(b[0]?.paths[0] ?? "", "en"));
  for (const some of chunked(byPath, POSTINGS_PER_READ)) {
    const asked = some.flat().map(({ messageId }) => messageId);
    const diffs = await mailedDiffs(asked);
    const paths = unique(some.flat().flatMap((patch) => patch.paths));
    const texts = await tree.readBlobs(paths.map((path) => `${head.hash}:${path}`));
    const files = new Map(paths.map((path, index) => [path, treeFile(texts[index] ?? null)]));
    const folders = await knownFolders(tree, head.hash, paths);
    const isOurs = (path: string): boolean =>
      (path.includes("/") && Boolean(files.get(path))) || folders.has(path.split("/", 2).join("/"));
    const sightings = some.flatMap((patches) => {
      const parsed = patches.map(({ messageId }) => parseDiff(diffs.get(messageId) ?? ""));
      const belongs = patches.some((patch) => patch.paths.some(isOurs));
      const presence = presenceOf(parsed, (path) => files.get(path) ?? null);
      return patches.flatMap(({ messageId, postedAt }, index): TreeSighting[] => {
        const { presence: held, lines = 0 } = presence[index] ?? {};
        const seen = { about: messageId, at: head.at, mailId: null, fixes: [], syzbotIds: [] };
        if (held === "present" && (head.hasLittleHistory || lines >= LINES_WITHOUT_A_COMMIT))
          return [{ ...seen, kind: "code", stage }];
        const isOverdue = belongs && stage === "mainline" && postedAt <= head.holdsUntil;
        return held === "absent" && isOverdue ? [{ ...seen, kind: "absent", stage: "posted" }] : [];
      });
    });
    yield { asked, sightings };
  }
}
