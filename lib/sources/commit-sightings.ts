import { chunked, unique } from "@/lib/collections";
import { changedLines } from "@/lib/fates/changed-lines";
import { commitIs, type Lead, type LoggedCommit, type Sought } from "@/lib/fates/commit-match";
import { upstreamHash } from "@/lib/fates/commit-text";
import type { Sighting, Stage } from "@/lib/fates/sighting";
import { parseDiff } from "@/lib/series/diff";
import { hashDiff } from "@/lib/series/diff-hash";
import { readSyzbotIds } from "@/lib/series/syzbot-ids";
import { fixedCommits, readTrailers } from "@/lib/series/trailers";
import { storable } from "@/lib/text/decode";
import { changedPaths, commitDiffs, logCommits, type Walk } from "./commit-log";
import type { KernelTree } from "./kernel-tree";

export type TreeSighting = Sighting & {
  /** The hashes in a commit's Fixes: lines, and the syzbot bugs that it says it fixes. */
  fixes: string[];
  syzbotIds: string[];
};

/** The mailed diffs of patches, by Message-ID. */
export type MailedDiffs = (messageIds: string[]) => Promise<Map<string, string>>;

type Search = { sought: Sought; mailedDiffs: MailedDiffs; stage: Stage };
type Candidate = { commit: LoggedCommit; leads: Lead[]; isWanted: boolean };

const CANDIDATES_PER_BATCH = 1000;
const DIFFS_PER_READ = 100;
const MOST_FILES = 500;

/** As syzbot itself reads them: a link to a bug in prose closes nothing. */
function fixedSyzbotIds(body: string): string[] {
  if (!body.includes("syzkaller.appspot")) return [];
  const claims = readTrailers(body).filter(({ name }) => /^(?:Reported|Tested)-.*by$|^(?:Closes|Fixes)$/.test(name));
  return readSyzbotIds("", claims);
}

function asSighting(commit: LoggedCommit, stage: Stage, about: string | null, quote: string | null): TreeSighting {
  const { hash, at, title, authorName, authorAddress, body } = commit;
  const fixes = fixedCommits(readTrailers(body)).map((cause) => cause.hash);
  const named = { hash, upstreamHash: upstreamHash(body), title: title.slice(0, 300), authorName, authorAddress };
  // A copy lets go of the stretch of the log that these were cut from.
  const copied = JSON.parse(storable(JSON.stringify({ ...named, fixes, syzbotIds: fixedSyzbotIds(body) })));
  return { kind: "commit", stage, at, mailId: null, about, quote, ...copied };
}

async function confirm(tree: KernelTree, found: Candidate[], { mailedDiffs, stage }: Search): Promise<TreeSighting[]> {
  const hashesOf = (some: Candidate[]): string[] =>
    some.flatMap(({ commit, leads }) => (leads.length > 0 && !commit.isRoot ? [commit.hash] : []));
  const paths = await changedPaths(tree, hashesOf(found));
  const narrowed = found.map(({ commit, leads, isWanted }) => {
    const touched = new Set(paths.get(commit.hash));
    return {
      commit,
      isWanted,
      leads: leads.filter(({ named, patch }) => named || patch.paths.some((path) => touched.has(path))),
    };
  });
  const sightings: TreeSighting[] = [];
  for (const some of chunked(
    narrowed.filter(({ leads, isWanted }) => isWanted || leads.length > 0),
    DIFFS_PER_READ,
  )) {
    const diffs = await commitDiffs(
      tree,
      hashesOf(some).filter((hash) => (paths.get(hash)?.length ?? 0) <= MOST_FILES),
    );
    const texts = await mailedDiffs(unique(some.flatMap(({ leads }) => leads.map(({ patch }) => patch.messageId))));
    const mailed = new Map([...texts].map(([id, text]) => [id, changedLines(parseDiff(text))]));
    for (const { commit, leads, isWanted } of some) {
      const files = diffs.get(commit.hash);
      const diff = files ? { diffHash: hashDiff(files), lines: changedLines(files) } : null;
      for (const lead of leads) {
        const reason = commitIs(commit, diff, lead, mailed.get(lead.patch.messageId) ?? null);
        if (reason) sightings.push(asSighting(commit, stage, lead.patch.messageId, reason));
      }
      if (isWanted) sightings.push(asSighting(commit, stage, null, null));
    }
  }
  return sightings;
}

/** The commits of a walk that are sought, or that fix a syzbot bug, a batch at a time. No other commit is kept. */
export async function* sightCommits(
  tree: KernelTree,
  walk: Walk,
  search: Search,
  signal?: AbortSignal,
): AsyncGenerator<TreeSighting[]> {
  const { sought } = search;
  const found: Candidate[] = [];
  for await (const commits of logCommits(tree, walk)) {
    signal?.throwIfAborted();
    for (const commit of commits) {
      const leads = sought.leadsFor(commit);
      const isNamed =
        sought.hasHash(commit.hash) || sought.hasHash(upstreamHash(commit.body)) || sought.mentions(commit);
      const isWanted = isNamed || fixedSyzbotIds(commit.body).length > 0;
      if (isWanted || leads.length > 0) found.push({ commit, leads, isWanted });
    }
    if (found.length >= CANDIDATES_PER_BATCH) yield confirm(tree, found.splice(0), search);
  }
  yield confirm(tree, found, search);
}
