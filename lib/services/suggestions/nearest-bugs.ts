import { parseCrashes } from "@/lib/crash/parse";
import type { Cluster, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { formatBytes } from "@/lib/input/limits";
import { patchSpecimens } from "@/lib/services/reports/load-specimens";
import { NOISE_FRAMES } from "@/lib/services/reports/noise-frames";
import { readSetting } from "@/lib/services/settings";
import { pastedSpecimen } from "@/lib/suggestions/pasted";
import { profileOf } from "@/lib/suggestions/profile";
import { reasonsBetween } from "@/lib/suggestions/prose-reasons";
import type { Ranked } from "@/lib/suggestions/rank";
import type { Reason } from "@/lib/suggestions/reasons";
import type { Kind, Specimen } from "@/lib/suggestions/specimen";
import { loadSightings, sightedSpecimen } from "./describe-suggestions";
import { onePerChange, type PatchSummary, patchSummaries } from "./patch-summaries";
import { StoredIndex } from "./stored-index";

export type NearestBug = {
  cluster: Cluster;
  bug: { id: number; title: string };
  probability: number;
  reasons: Reason[];
};

export type NearestPatch = { patch: PatchSummary; probability: number; reasons: Reason[] };

export type Nearest = {
  /** What the text was taken for. */
  kind: Kind;
  /** The first crash in the text. */
  crash: { title: string } | null;
  matches: NearestBug[];
  patches: NearestPatch[];
  /** What cannot be found yet, because the suggestions job has not reached it. */
  waitingBugs: number;
  waitingPatches: number;
};

const MOST_CHARACTERS = 4 * 1024 * 1024;
const MOST_MATCHES = 10;
const MOST_PATCHES = 5;

async function clustersAmong(db: Queryable, specimen: Specimen, ranked: Ranked[]): Promise<NearestBug[]> {
  const bugs = await db.bug.findMany({
    where: { id: { in: ranked.map(({ bug }) => bug) } },
    select: { id: true, title: true, cluster: true },
  });
  const best = new Map<number, Omit<NearestBug, "reasons">>();
  for (const { bug: id, probability } of ranked) {
    const { cluster, title = "" } = bugs.find((bug) => bug.id === id) ?? {};
    if (!cluster || best.has(cluster.id) || best.size === MOST_MATCHES) continue;
    best.set(cluster.id, { cluster, bug: { id, title }, probability });
  }
  const matches = [...best.values()];
  const sightings = await loadSightings(
    db,
    matches.map(({ bug }) => bug.id),
  );
  return matches.map((match) => {
    const known = sightings.get(match.bug.id);
    return { ...match, reasons: known ? reasonsBetween(specimen, sightedSpecimen(known)) : [] };
  });
}

async function changesAmong(db: Queryable, specimen: Specimen, ranked: Ranked[]): Promise<NearestPatch[]> {
  const summaries = await patchSummaries(
    db,
    ranked.map(({ bug }) => bug),
  );
  const matches = onePerChange(
    ranked.flatMap(({ bug, probability }) => {
      const patch = summaries.get(bug);
      return patch ? { patch, probability } : [];
    }),
  ).slice(0, MOST_PATCHES);
  const specimens = await patchSpecimens(
    db,
    matches.map(({ patch }) => patch.id),
  );
  return matches.map((match) => {
    const known = specimens.get(match.patch.id);
    return { ...match, reasons: known ? reasonsBetween(known, specimen) : [] };
  });
}

/** The known clusters and patches that are most like a pasted crash, description or diff. Nothing is stored. */
export async function nearestBugs(db: Queryable, text: string): Promise<Nearest> {
  if (text.length > MOST_CHARACTERS) {
    throw new Refusal("too_large", `The text is over ${formatBytes(MOST_CHARACTERS)}. Paste only the crash or patch.`);
  }
  const noiseFrames = await readSetting(db, NOISE_FRAMES);
  const specimen = pastedSpecimen(text, parseCrashes(text, { noiseFrames })[0] ?? null);
  const profile = profileOf(specimen);
  const index = await StoredIndex.open(db);
  await index.load([profile]);
  return {
    kind: specimen.kind,
    crash: specimen.crash && { title: specimen.crash.title },
    matches: await clustersAmong(db, specimen, await index.rankBugs(profile)),
    patches: await changesAmong(db, specimen, await index.rank(profile, "patch")),
    waitingBugs: await db.pendingMatch.count(),
    waitingPatches: await db.patch.count({ where: { id: { gt: index.lastPatchId } } }),
  };
}
