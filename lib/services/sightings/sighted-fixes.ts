import { hash } from "node:crypto";
import { groupBy, unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Evidence, Queryable } from "@/lib/db/client";
import { commitsNamingBugs, type StoredSighting, sightingsByKeys } from "@/lib/db/queries/sightings";
import { COMMITTED_BEFORE_MS } from "@/lib/fates/commit-match";
import { titleKey } from "@/lib/fates/likeness";
import { namedEnding } from "@/lib/fates/named-fix";
import { hashKeyOf } from "@/lib/fates/sighting";
import { type CommitMention, commitKeysOf } from "@/lib/identity/commit";
import { evidenceInForce, isLandedFix, SIGHTED } from "@/lib/identity/evidence";
import { saveSightings } from "./save-sightings";

// Bugs and sightings inform each other: syzbot's word on a fix is a sighting, and a sighting settles a fix that was
// only named. A candidate's fix is settled by its patch's fate instead; see derive-posted-fixes.ts.

const SOURCE = "sightings";

type Fact = Evidence & { bug: { circleId: number | null; firstSeenAt: Date } };
type NamedFix = CommitMention & { bugId: number; circleId: number | null; since: Date };

type SightingsOf = (mention: CommitMention, circleId: number | null) => StoredSighting[];

/** Gives a look-up for these commits: the sightings with one's title or hash that a circle may be shown. */
export async function sightingsOfMentions(tx: Queryable, mentions: CommitMention[]): Promise<SightingsOf> {
  if (mentions.length === 0) return () => [];
  const sightings = await sightingsByKeys(tx, {
    titleKey: unique(mentions.flatMap(({ commitTitle }) => (commitTitle ? titleKey(commitTitle) : []))),
    hashKey: unique(mentions.flatMap(({ commitHash }) => hashKeyOf({ hash: commitHash }) ?? [])),
  });
  const [byTitle, byHash] = [groupBy(sightings, (one) => one.titleKey), groupBy(sightings, (one) => one.hashKey)];
  return ({ commitTitle, commitHash }, circleId) =>
    unique([
      ...((commitTitle && byTitle.get(titleKey(commitTitle))) || []),
      ...((commitHash && byHash.get(hashKeyOf({ hash: commitHash }))) || []),
    ]).filter((sighting) => sighting.circleId === null || sighting.circleId === circleId);
}

async function saveStatedFixes(tx: Queryable, stated: Fact[], all: Fact[]): Promise<void> {
  const sightings = stated.map(({ id, commitHash, commitTitle, commitDate, statedAt, receivedAt }) => ({
    ...({ kind: "syzbot", stage: "applied", mailId: null } as const),
    ...{ evidenceId: id, hash: commitHash, title: commitTitle, at: commitDate ?? statedAt ?? receivedAt },
  }));
  await saveSightings(tx, sightings, { evidenceId: { in: all.map(({ id }) => id) } });
}

function unsettled({ bugId, commitHash, commitTitle, basis, statedAt, bug }: Fact): NamedFix {
  // "#syz fix" may name a commit of any age. A posted patch is not an old commit that had its title.
  const since = basis === "command" ? new Date(0) : new Date(+(statedAt ?? bug.firstSeenAt) - COMMITTED_BEFORE_MS);
  return { bugId, commitHash, commitTitle, since, circleId: bug.circleId };
}

async function settle(tx: Queryable, named: NamedFix[]): Promise<Map<string, Record<string, unknown>>> {
  const sightingsOf = await sightingsOfMentions(tx, named);
  return new Map(
    named.flatMap(({ bugId, circleId, since, ...mention }) => {
      const near = sightingsOf(mention, circleId);
      const { fate, hash: landedAs, at } = namedEnding(mention, since, near);
      if (fate !== "merged") return [];
      const commit = {
        commitHash: landedAs ?? mention.commitHash,
        commitTitle: mention.commitTitle ?? near[0]?.title ?? null,
      };
      const contentHash = hash("sha256", JSON.stringify([SOURCE, bugId, commit, at]));
      const fact = { bugId, contentHash, kind: "fix", basis: SIGHTED, source: SOURCE, commitDate: at };
      return [[contentHash, { ...fact, ...commit, commitKeys: commitKeysOf(commit) }] as const];
    }),
  );
}

/** Brings these bugs' sightings and sighted fixes up to date, before their clusters are derived. */
export async function deriveSightedFixes(tx: Queryable, bugIds: number[]): Promise<void> {
  const facts = await tx.evidence.findMany({
    where: { bugId: { in: bugIds }, kind: { in: ["fix", "unfix"] }, source: { not: "series" } },
    include: { bug: { select: { circleId: true, firstSeenAt: true } } },
  });
  const given = facts.filter(({ source }) => source !== SOURCE);
  const fixes = [...groupBy(given, ({ bugId }) => bugId).values()]
    .flatMap(evidenceInForce)
    .filter(({ kind }) => kind === "fix");
  if (given.some(isLandedFix)) await saveStatedFixes(tx, fixes.filter(isLandedFix), given);

  // "#syz unfix" takes back what a commit's Reported-by said, too.
  const committed = (await commitsNamingBugs(tx, bugIds)).filter(
    ({ bugId, at }) =>
      !given.some((fact) => fact.kind === "unfix" && fact.bugId === bugId && (fact.statedAt ?? at) > at),
  );
  const wanted = await settle(tx, [
    ...fixes.filter((fact) => !isLandedFix(fact)).map(unsettled),
    ...committed.map(({ at, ...fix }) => ({ ...fix, since: new Date(+at - COMMITTED_BEFORE_MS) })),
  ]);
  const stale = facts.filter(({ source, contentHash }) => source === SOURCE && !wanted.delete(contentHash));
  if (stale.length > 0) await tx.evidence.deleteMany({ where: { id: { in: stale.map(({ id }) => id) } } });
  await insertRows(tx, "Evidence", [...wanted.values()]);
}
