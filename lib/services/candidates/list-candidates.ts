import { fixingPatches } from "@/lib/candidate/fixing-patches";
import { type CrashShape, type HidingWarning, hidingWarnings } from "@/lib/candidate/hiding";
import { diffIdentity, type Likeness, likenessOf } from "@/lib/candidate/likeness";
import { type StackContact, stackContacts } from "@/lib/candidate/stack-contact";
import { readAcrossBugs, type TestReading } from "@/lib/candidate/test-run";
import { isPresent } from "@/lib/collections";
import { type CandidateVerdict, type Database, type Posting, Prisma, type Queryable } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
import type { DeskResult } from "@/lib/desk-check/thresholds";
import { isMadeUpId } from "@/lib/mail/message";
import { readTarget } from "@/lib/runner/target";
import { type FileDiff, parseDiff } from "@/lib/series/diff";
import type { SeriesState } from "@/lib/series/state";
import { loadRates } from "@/lib/services/costs/cost-settings";
import { measureIfQuick } from "@/lib/services/desk-check/measure-postings";
import { deskResults } from "@/lib/services/desk-check/results";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { storedCrash } from "@/lib/services/reports/parsed-columns";
import { type LoadedTestRun, loadTestRuns } from "@/lib/services/test-runs/load-test-runs";
import { type CostSummary, disclosedUse, summariseCost } from "./candidate-cost";
import { hasMerged, type KnownFix, loadKnownFix } from "./known-fix";

export type StandingVerdict = Pick<CandidateVerdict, "id" | "verdict" | "note" | "actorName" | "createdAt"> & {
  minutes: number | null;
};

/** A series, shown by its latest version. */
export type CandidateEvidence = Pick<
  Posting,
  "seriesId" | "title" | "version" | "postedAt" | "patchCount" | "insertions" | "deletions"
> & {
  postingId: number;
  earlierVersions: { postingId: number; version: number; verdicts: StandingVerdict[] }[];
  author: string;
  origin: "mail" | "attached" | "submitted" | "drafted";
  state: SeriesState;
  merged: boolean;
  hypothesis: string | null;
  model: string | null;
  aiDisclosed: boolean;
  commitMessage: string;
  diff: string;
  /** The patches that the message, diff and warnings are of: those that name the bug, else all. */
  shownPatches: number[];
  /** The postings of rivals that make the same change. */
  identicalTo: number[];
  contacts: StackContact[];
  warnings: HidingWarning[];
  likeness: Likeness | null;
  deskCheck: DeskResult | null;
  test: TestReading;
  /** Newest first; the first stands. */
  verdicts: StandingVerdict[];
  cost: { generation: CostSummary; review: CostSummary };
};

export type ClusterCandidates = {
  candidates: CandidateEvidence[];
  testRuns: LoadedTestRun[];
  fix: KnownFix | null;
  currency: string;
};

/** A cluster's bugs share a root cause, so a few of their crashes show every stack that matters. */
const MAX_CRASHES = 25;

const WITH_EVIDENCE = {
  id: true,
  state: true,
  fate: true,
  postings: {
    orderBy: { position: "desc" },
    select: {
      ...{ id: true, rootMessageId: true, title: true, version: true, postedAt: true },
      ...{ authorName: true, authorAddress: true, patchCount: true, insertions: true, deletions: true },
      patches: {
        orderBy: { number: "asc" },
        select: { number: true, title: true, commitMessage: true, diff: true, diffHash: true, fate: true },
      },
      submission: true,
      draftRuns: { select: { id: true } },
      costEntries: true,
      verdicts: {
        where: { withdrawnAt: null },
        orderBy: { id: "desc" },
        include: { costEntry: { select: { minutes: true } } },
      },
    },
  },
} satisfies Prisma.SeriesSelect;

type OfferedSeries = Prisma.SeriesGetPayload<{ select: typeof WITH_EVIDENCE }>;
type Version = OfferedSeries["postings"][number];

async function loadCrashes(db: Queryable, bugIds: number[]): Promise<CrashShape[]> {
  const reports = await read<{ crash: unknown; text: string }>(db)`
    SELECT crash, text FROM "Report" WHERE id = ANY(ARRAY(SELECT "primaryReportId" FROM "Bug" WHERE id = ${anyId(bugIds)}))
    ORDER BY impact DESC LIMIT ${MAX_CRASHES}`;
  return reports.map((report) => storedCrash(report) ?? readTarget(report.text)).filter(isPresent);
}

function verdictsOf({ verdicts }: Version): StandingVerdict[] {
  return verdicts.map(({ id, verdict, note, actorName, createdAt, costEntry }) => {
    return { id, verdict, note, minutes: costEntry?.minutes ?? null, actorName, createdAt };
  });
}

function originOf({ draftRuns, submission, rootMessageId }: Version): CandidateEvidence["origin"] {
  if (!isMadeUpId(rootMessageId)) return "mail";
  if (draftRuns.length > 0) return "drafted";
  return submission?.tokenId ? "submitted" : "attached";
}

/** What merged comes first and what was judged wrong last; otherwise they keep their order of arrival. */
function standing({ merged, verdicts }: CandidateEvidence): number {
  return merged ? 0 : verdicts[0]?.verdict === "incorrect" ? 2 : 1;
}

/** The series, the crashes, the names by which a patch may point at one of these bugs, and the desk check's results. */
type Offered = [OfferedSeries[], CrashShape[], { name: string }[], Map<number, DeskResult>];

async function loadOffered(db: Database, bugIds: number[]): Promise<Offered | null> {
  const inCluster = Prisma.sql`"bugId" = ${anyId(bugIds)}`;
  const offered = await read<{ id: number; latestPostingId: number }>(db)`
      SELECT id, "latestPostingId" FROM "Series" WHERE id = ANY(ARRAY(SELECT "seriesId" FROM "Candidate" WHERE ${inCluster}))`;
  if (offered.length === 0) return null;
  const latest = offered.map(({ latestPostingId }) => latestPostingId);
  return Promise.all([
    db.series.findMany({
      where: { id: { in: offered.map(({ id }) => id) } },
      select: WITH_EVIDENCE,
      orderBy: [{ firstPostedAt: "asc" }, { id: "asc" }],
    }),
    loadCrashes(db, bugIds),
    read<{ name: string }>(db)`
        SELECT id AS name FROM "OutsideId" WHERE ${inCluster} AND source = 'syzbot'
        UNION SELECT link FROM "Candidate" WHERE ${inCluster} AND link IS NOT NULL`,
    measureIfQuick(db, latest).then(() => deskResults(db, latest)),
  ]);
}

/** Every candidate of a cluster, with all that is known for and against it. */
export async function listCandidates(db: Database, cluster: ClusterRef): Promise<ClusterCandidates> {
  const { bugIds } = cluster;
  const [offered, testRuns, fix, rates] = await Promise.all([
    loadOffered(db, bugIds),
    loadTestRuns(db, bugIds),
    loadKnownFix(db, cluster),
    loadRates(db),
  ]);
  if (!offered) return { candidates: [], testRuns, fix, currency: rates.currency };
  const [allSeries, crashes, named, deskChecks] = offered;
  const names = named.map(({ name }) => name);
  const stacks = crashes.flatMap((crash) => crash.stacks);
  const fixFiles = fix?.merged && fix.diff ? parseDiff(fix.diff) : null;
  const rivals = allSeries.flatMap(({ postings: [latest, ...earlier], ...series }) => {
    if (!latest) return [];
    const patches = fixingPatches(latest.patches, names);
    return [{ series, latest, earlier, patches, hashes: patches.map(({ diffHash }) => diffHash).join() }];
  });
  const filesOf = (patches: { diff: string }[]): FileDiff[] => patches.flatMap(({ diff }) => parseDiff(diff));

  const candidates = rivals.map(({ series, latest, earlier, patches, hashes }): CandidateEvidence => {
    const { id: postingId, title, version, postedAt, patchCount, insertions, deletions } = latest;
    const costs = [latest, ...earlier].flatMap(({ costEntries }) => costEntries);
    return {
      ...{ seriesId: series.id, postingId, title, version, postedAt, patchCount, insertions, deletions },
      earlierVersions: earlier.map((one) => ({ postingId: one.id, version: one.version, verdicts: verdictsOf(one) })),
      author: latest.submission?.actorName ?? (latest.authorName || latest.authorAddress),
      origin: originOf(latest),
      state: series.state,
      merged: hasMerged(series.fate, patches),
      hypothesis: latest.submission?.hypothesis ?? null,
      ...disclosedUse(latest, patches),
      shownPatches: patches.map(({ number }) => number),
      commitMessage: patches.map(({ commitMessage }) => commitMessage).join("\n\n"),
      diff: patches.map(({ diff }) => diff).join(""),
      // Worked out when read, since a page shows only a few of a flood.
      get identicalTo(): number[] {
        const alike = rivals.filter((rival) => rival.hashes === hashes && rival.latest !== latest && hashes !== "");
        const own = diffIdentity(filesOf(patches));
        return alike.filter((rival) => diffIdentity(filesOf(rival.patches)) === own).map((rival) => rival.latest.id);
      },
      get contacts(): StackContact[] {
        return stackContacts(filesOf(patches), stacks);
      },
      get warnings(): HidingWarning[] {
        return hidingWarnings(filesOf(patches), crashes);
      },
      get likeness(): Likeness | null {
        return fixFiles && likenessOf(filesOf(patches), fixFiles);
      },
      deskCheck: deskChecks.get(postingId) ?? null,
      test: readAcrossBugs(testRuns.filter(({ postingIds }) => postingIds.includes(postingId))),
      verdicts: verdictsOf(latest),
      cost: { generation: summariseCost(costs, "generation", rates), review: summariseCost(costs, "review", rates) },
    };
  });
  return { candidates: candidates.sort((a, b) => standing(a) - standing(b)), testRuns, fix, currency: rates.currency };
}
