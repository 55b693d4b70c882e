import { insertRows } from "@/lib/db/bulk";
import type { Database, PendingMatch, Queryable, Suggestion } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { type MatchInput, matchInputs } from "@/lib/db/queries/match-inputs";
import { type NewFixSuggestion, replaceFixesOfBugs } from "@/lib/db/queries/match-results";
import { finishMatching } from "@/lib/db/queries/pending-matches";
import { dropUnanswered } from "@/lib/db/queries/suggestions";
import type { Opinion } from "@/lib/encoder/embedding-index";
import { encoderOpinions } from "@/lib/services/encoder/opinions";
import { loadSpecimens } from "@/lib/services/reports/load-specimens";
import { kindOf, type Profile, profileOf } from "@/lib/suggestions/profile";
import { MODEL_VERSION, type Ranked } from "@/lib/suggestions/rank";
import { checkStacks } from "./mixed-stacks";
import { type SharedFix, sharedFixesOf } from "./shared-fixes";
import type { StoredIndex } from "./stored-index";

type NewSuggestion = Omit<Suggestion, "id" | "createdAt" | "modelVersion">;

export const INDEX_LOCK = "suggestions";

const MOST_PER_BUG = 10;
const LEAST_PROBABILITY = 0.03;
const LEAST_FOR_PATCHES = 0.1;
/** For each kind of shared fix: how many of the other bugs to suggest, and the least priority that they get. */
const SHARED_FIX = { posted_fix: { most: 3, priority: 0.9 }, blanket_fix: { most: 1, priority: 0.2 } };
const MOST_SHARING_SCORED = 200;

/** Enough for a fix in many versions. Pages show fewer, and from a higher probability. */
export function likeliest(ranked: Ranked[]): Ranked[] {
  return ranked.filter(({ probability }) => probability >= LEAST_FOR_PATCHES).slice(0, 2 * MOST_PER_BUG);
}

/** The one place where the server ranks a stored bug. */
async function suggestByRanker(
  index: StoredIndex,
  bug: MatchInput,
  profile: Profile,
  opinion?: Opinion,
): Promise<NewSuggestion[]> {
  const ranked = await index.rankBugs(profile, { except: bug.id, isSample: bug.isSample, proposed: opinion?.proposed });
  return (opinion?.rescore(ranked) ?? ranked)
    .slice(0, MOST_PER_BUG)
    .filter(({ probability }) => probability >= LEAST_PROBABILITY)
    .map(({ bug: otherBugId, probability }) => ({
      bugId: bug.id,
      otherBugId,
      basis: "ranker",
      probability,
      rankerProbability: (opinion && ranked.find((alone) => alone.bug === otherBugId)?.probability) ?? null,
      priority: probability,
      sharedFix: null,
    }));
}

/** The ranker chooses among the bugs that share the fix, so that a large group does not become every possible pair. */
async function suggestByFix(index: StoredIndex, bug: MatchInput, fix: SharedFix): Promise<NewSuggestion[]> {
  const others = fix.bugs.filter(({ clusterId }) => clusterId !== bug.clusterId).map(({ id }) => id);
  const [own] = await index.signaturesOf([bug.id]);
  if (!own || others.length === 0) return [];
  const proposed = others.slice(0, MOST_SHARING_SCORED);
  const ranked = await index.rankBugs(own.profile, { except: bug.id, isSample: bug.isSample, proposed });
  const { most, priority } = SHARED_FIX[fix.basis];
  return ranked
    .filter((candidate) => proposed.includes(candidate.bug))
    .slice(0, most)
    .map(({ bug: otherBugId, probability }) => ({
      bugId: bug.id,
      otherBugId,
      basis: fix.basis,
      probability,
      rankerProbability: null,
      priority: Math.max(probability, priority),
      sharedFix: fix.commit,
    }));
}

type Outcome = {
  bugIds: number[];
  /** Ranked again. */
  ranked: Set<number>;
  /** Known by another report or title than before, so what other bugs found in them no longer holds. */
  changed: Set<number>;
  fixes: SharedFix[];
  suggestions: NewSuggestion[];
};

async function replaceSuggestions(tx: Queryable, outcome: Outcome): Promise<void> {
  const { bugIds, ranked, changed, fixes, suggestions } = outcome;
  const old = await tx.suggestion.findMany({
    where: { OR: [{ bugId: { in: bugIds } }, { otherBugId: { in: bugIds } }] },
  });
  const stillShare = (...ids: number[]): boolean =>
    fixes.some((fix) => ids.every((id) => fix.bugs.some((bug) => bug.id === id)));
  const stale = old.filter(({ basis, bugId, otherBugId }) =>
    basis === "ranker"
      ? ranked.has(bugId) || changed.has(otherBugId)
      : bugIds.includes(bugId) || !stillShare(bugId, otherBugId),
  );
  await dropUnanswered(
    tx,
    stale.map(({ id }) => id),
  );
  const createdAt = new Date();
  const rows = suggestions.map((suggestion) => ({ ...suggestion, modelVersion: MODEL_VERSION, createdAt }));
  await insertRows(tx, "Suggestion", rows, "skip");
}

/**
 * Indexes the bugs in order, and compares each with those indexed before it. Everything slow happens before the one
 * short transaction. Returns false when another worker got there first; `index` is then of no more use.
 */
export async function matchBatch(db: Database, index: StoredIndex, pending: PendingMatch[]): Promise<boolean> {
  const bugIds = pending.map(({ bugId }) => bugId);
  const bugs = (await matchInputs(db, bugIds)).sort((a, b) => bugIds.indexOf(a.id) - bugIds.indexOf(b.id));
  const known = await index.signaturesOf(bugs.map(({ id }) => id));
  const changed = new Set(
    bugs.filter((bug, at) => known[at] && (bug.isAbsorbed || known[at].fingerprint !== bug.fingerprint)),
  );
  const isForced = (bug: MatchInput): boolean => pending.some(({ bugId, forced }) => forced && bugId === bug.id);
  const due = bugs.filter((bug, at) => !bug.isAbsorbed && (!known[at] || changed.has(bug) || isForced(bug)));
  const profiles = (await loadSpecimens(db, due)).map((specimen) => profileOf(specimen));
  await index.load(profiles);
  // A changed bug's embedding is still that of its old report.
  const opinions = await encoderOpinions(
    db,
    due.filter((bug, at) => !changed.has(bug) && kindOf(profiles[at] as Profile) === "crash").map(({ id }) => id),
  );

  const suggestions: NewSuggestion[] = [];
  const likelyFixes: NewFixSuggestion[] = [];
  for (const bug of changed) await index.put(bug.id, null);
  for (const [at, bug] of due.entries()) {
    const profile = profiles[at] as Profile;
    suggestions.push(...(await suggestByRanker(index, bug, profile, opinions.get(bug.id))));
    for (const { bug: patchId, probability } of likeliest(await index.rankFixes(profile, { isSample: bug.isSample }))) {
      likelyFixes.push({ bugId: bug.id, patchId, probability });
    }
    await index.put(bug.id, { profile, fingerprint: bug.fingerprint, isSample: bug.isSample });
  }
  const fixes = await sharedFixesOf(db, bugIds);
  for (const bug of bugs) {
    const own = fixes.filter((fix) => fix.bugs.some(({ id }) => id === bug.id));
    for (const fix of own) suggestions.push(...(await suggestByFix(index, bug, fix)));
  }
  await checkStacks(
    db,
    bugs.filter((bug) => bug.reportCount > 1).map(({ id }) => id),
  );

  const idsOf = (some: MatchInput[]): Set<number> => new Set(some.map(({ id }) => id));
  const outcome = { bugIds, ranked: idsOf([...due, ...changed]), changed: idsOf([...changed]), fixes, suggestions };
  return exclusively(db, INDEX_LOCK, async (tx) => {
    if (!(await index.save(tx))) return false;
    await replaceSuggestions(tx, outcome);
    await replaceFixesOfBugs(tx, [...outcome.ranked], index.lastPatchId, likelyFixes);
    await finishMatching(tx, pending);
    return true;
  });
}
