import { type CrashShape, type HidingWarning, hidingWarnings } from "@/lib/candidate/hiding";
import { diffIdentity, type Likeness, likenessOf } from "@/lib/candidate/likeness";
import { type StackContact, stackContacts } from "@/lib/candidate/stack-contact";
import { readAcrossBugs, type TestReading } from "@/lib/candidate/test-run";
import { groupBy, isPresent } from "@/lib/collections";
import type { CandidateVerdict, Database, Patch, Posting, Prisma, Queryable } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
import type { DeskResult } from "@/lib/desk-check/thresholds";
import { readTarget } from "@/lib/runner/target";
import { type FileDiff, parseDiff } from "@/lib/series/diff";
import { loadRates } from "@/lib/services/costs/cost-settings";
import { measureIfQuick } from "@/lib/services/desk-check/measure-postings";
import { deskResults } from "@/lib/services/desk-check/results";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { type Paging, pageFrom } from "@/lib/services/paging";
import { storedCrash } from "@/lib/services/reports/parsed-columns";
import { type LoadedTestRun, loadTestRuns } from "@/lib/services/test-runs/load-test-runs";
import { type CostSummary, disclosedUse, summariseCost } from "./candidate-cost";
import { type CandidateOutline, outlineCandidates } from "./candidate-outlines";
import { type KnownFix, loadKnownFix } from "./known-fix";

export type StandingVerdict = Pick<CandidateVerdict, "id" | "verdict" | "note" | "actorName" | "createdAt"> & {
  minutes: number | null;
};

/** A series, shown by its latest version. The message, diff and warnings are of its `shownPatches`. */
export type CandidateEvidence = Omit<CandidateOutline, "earlierVersions" | "diffHashes"> &
  Pick<Posting, "patchCount" | "insertions" | "deletions"> & {
    earlierVersions: { postingId: number; version: number; verdicts: StandingVerdict[] }[];
    hypothesis: string | null;
    model: string | null;
    aiDisclosed: boolean;
    commitMessage: string;
    diff: string;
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
  outlines: CandidateOutline[];
  /** Those of the outlines that are on the page. */
  candidates: CandidateEvidence[];
  testRuns: LoadedTestRun[];
  fix: KnownFix | null;
  currency: string;
};

/** A cluster's bugs share a root cause, so a few of their crashes show every stack that matters. */
const MAX_CRASHES = 25;

const WITH_EVIDENCE = {
  ...{ id: true, patchCount: true, insertions: true, deletions: true, submission: true, costEntries: true },
  verdicts: {
    where: { withdrawnAt: null },
    orderBy: { id: "desc" },
    include: { costEntry: { select: { minutes: true } } },
  },
} as const satisfies Prisma.PostingSelect;

type Version = Prisma.PostingGetPayload<{ select: typeof WITH_EVIDENCE }>;
type ShownPatch = Pick<Patch, "postingId" | "number" | "commitMessage" | "diff">;

async function loadCrashes(db: Queryable, bugIds: number[]): Promise<CrashShape[]> {
  const reports = await read<{ crash: unknown; text: string }>(db)`
    SELECT crash, text FROM "Report" WHERE id = ANY(ARRAY(SELECT "primaryReportId" FROM "Bug" WHERE id = ${anyId(bugIds)}))
    ORDER BY impact DESC LIMIT ${MAX_CRASHES}`;
  return reports.map((report) => storedCrash(report) ?? readTarget(report.text)).filter(isPresent);
}

function verdictsOf(version: Version | undefined): StandingVerdict[] {
  return (version?.verdicts ?? []).map(({ id, verdict, note, actorName, createdAt, costEntry }) => {
    return { id, verdict, note, minutes: costEntry?.minutes ?? null, actorName, createdAt };
  });
}

const filesOf = (patches: ShownPatch[]): FileDiff[] => patches.flatMap(({ diff }) => parseDiff(diff));

/** The patches of each one's fix, by its posting. */
async function loadShownPatches(db: Queryable, outlines: CandidateOutline[]): Promise<Map<number, ShownPatch[]>> {
  const wanted = outlines.flatMap(({ postingId, shownPatches }) =>
    shownPatches.map((number) => ({ postingId, number })),
  );
  const patches = await read<ShownPatch>(db)`
    SELECT "postingId", number, "commitMessage", diff
    FROM json_to_recordset(${JSON.stringify(wanted)}::json) AS wanted("postingId" int, number int)
    JOIN "Patch" USING ("postingId", number) ORDER BY number`;
  return groupBy(patches, ({ postingId }) => postingId);
}

/** A cluster's candidates, and for those on the page, or for all, everything that is known for and against them. */
export async function listCandidates(db: Database, cluster: ClusterRef, paging?: Paging): Promise<ClusterCandidates> {
  const [outlines, testRuns, fix, rates] = await Promise.all([
    outlineCandidates(db, cluster.bugIds),
    loadTestRuns(db, cluster.bugIds),
    loadKnownFix(db, cluster),
    loadRates(db),
  ]);
  const common = { outlines, testRuns, fix, currency: rates.currency };
  const shown = paging ? pageFrom(outlines, paging).items : outlines;
  if (shown.length === 0) return { ...common, candidates: [] };

  const hashes = new Set(shown.map(({ diffHashes }) => diffHashes));
  const alike = outlines.filter(({ diffHashes }) => hashes.has(diffHashes));
  const latest = shown.map(({ postingId }) => postingId);
  const [versions, patchesOf, crashes, deskChecks] = await Promise.all([
    db.posting.findMany({ where: { seriesId: { in: shown.map(({ seriesId }) => seriesId) } }, select: WITH_EVIDENCE }),
    loadShownPatches(db, alike),
    loadCrashes(db, cluster.bugIds),
    measureIfQuick(db, latest).then(() => deskResults(db, latest)),
  ]);
  const byId = new Map(versions.map((version) => [version.id, version]));
  const identities = new Map([...patchesOf].map(([postingId, own]) => [postingId, diffIdentity(filesOf(own))]));
  const stacks = crashes.flatMap((crash) => crash.stacks);
  const fixFiles = fix?.merged && fix.diff ? parseDiff(fix.diff) : null;

  const candidates = shown.flatMap(({ diffHashes, earlierVersions, ...outline }): CandidateEvidence[] => {
    const { postingId } = outline;
    const [own, patches] = [byId.get(postingId), patchesOf.get(postingId) ?? []];
    if (!own) return [];
    const { patchCount, insertions, deletions } = own;
    const files = filesOf(patches);
    const costs = [outline, ...earlierVersions].flatMap((one) => byId.get(one.postingId)?.costEntries ?? []);
    const twins = alike.filter(
      (rival) => diffHashes && rival.diffHashes === diffHashes && rival.postingId !== postingId,
    );
    return [
      {
        ...{ ...outline, patchCount, insertions, deletions },
        earlierVersions: earlierVersions.map((one) => ({ ...one, verdicts: verdictsOf(byId.get(one.postingId)) })),
        hypothesis: own.submission?.hypothesis ?? null,
        ...disclosedUse(own, patches),
        commitMessage: patches.map(({ commitMessage }) => commitMessage).join("\n\n"),
        diff: patches.map(({ diff }) => diff).join(""),
        identicalTo: twins
          .map((rival) => rival.postingId)
          .filter((id) => identities.get(id) === identities.get(postingId)),
        contacts: stackContacts(files, stacks),
        warnings: hidingWarnings(files, crashes),
        likeness: fixFiles && likenessOf(files, fixFiles),
        deskCheck: deskChecks.get(postingId) ?? null,
        test: readAcrossBugs(testRuns.filter(({ postingIds }) => postingIds.includes(postingId))),
        verdicts: verdictsOf(own),
        cost: { generation: summariseCost(costs, "generation", rates), review: summariseCost(costs, "review", rates) },
      },
    ];
  });
  return { ...common, candidates };
}
