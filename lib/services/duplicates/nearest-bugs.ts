import { parseCrashes } from "@/lib/crash/parse";
import type { Cluster, Queryable } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { formatBytes } from "@/lib/input/limits";
import { NOISE_FRAMES } from "@/lib/services/parsing/noise-frames";
import { readSetting } from "@/lib/services/settings";
import { profileOf } from "@/lib/similarity/profile";
import { type Reason, reasonsFor } from "@/lib/similarity/reasons";
import { specimenOf } from "@/lib/similarity/specimen";
import { loadSightings } from "./describe-suggestions";
import { StoredIndex } from "./stored-index";

export type NearestBug = {
  cluster: Cluster;
  bug: { id: number; title: string };
  probability: number;
  reasons: Reason[];
};

export type Nearest = {
  /** The first crash in the text. Without one, its function names and words are still compared. */
  crash: { title: string } | null;
  matches: NearestBug[];
  /** Bugs that cannot be found yet, because the suggestions job has not reached them. */
  waitingBugs: number;
};

const MOST_CHARACTERS = 4 * 1024 * 1024;
const MOST_MATCHES = 10;

/** The known clusters that are most like a pasted crash. Nothing is stored. */
export async function nearestBugs(db: Queryable, text: string): Promise<Nearest> {
  if (text.length > MOST_CHARACTERS) {
    throw new Refusal("too_large", `The text is over ${formatBytes(MOST_CHARACTERS)}. Paste only the crash.`);
  }
  const noiseFrames = await readSetting(db, NOISE_FRAMES);
  const specimen = specimenOf({ log: text, crash: parseCrashes(text, { noiseFrames })[0] ?? null });
  const ranked = await (await StoredIndex.open(db)).rank(profileOf(specimen));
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
  return {
    crash: specimen.crash && { title: specimen.crash.title },
    matches: matches.map((match) => {
      const known = sightings.get(match.bug.id);
      return { ...match, reasons: known ? reasonsFor(specimen, known) : [] };
    }),
    waitingBugs: await db.pendingMatch.count(),
  };
}
