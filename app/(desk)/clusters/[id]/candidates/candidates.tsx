import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/outside-link";
import { Notice, Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { describeCommit } from "@/lib/identity/commit";
import { mainlineCommitUrl } from "@/lib/identity/outside-urls";
import { SERIES_STATES, WAITING_STATES } from "@/lib/series/state";
import { can } from "@/lib/services/actor";
import { type ClusterBug, listClusterBugs } from "@/lib/services/candidates/export-candidate";
import { type ClusterCandidates, listCandidates } from "@/lib/services/candidates/list-candidates";
import { listDraftRuns } from "@/lib/services/drafting/draft-runs";
import { takesTests } from "@/lib/services/test-jobs/queue-tests";
import { listTests } from "@/lib/services/test-jobs/read-tests";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "../section";
import { CandidateColumns } from "./candidate-columns";
import { DraftButton, DraftRuns } from "./drafting";
import { seriesHref } from "./evidence";
import { TestGrid } from "./test-grid";
import { TestAllButton, TestJobs } from "./test-jobs";
import { NextVerdictKey } from "./verdict-form";

const COLUMNS_PER_PAGE = 6;
/** The forms offer this many bugs, first those that were tested, or can be. */
const BUGS_OFFERED = 100;

/** Says that someone got there first, before anyone spends time or tokens on another fix. */
function earlierFixNotice({ outlines, fix }: ClusterCandidates): ReactNode {
  const commit = fix && describeCommit({ commitHash: fix.hash, commitTitle: fix.title });
  if (fix?.merged) {
    const hint = !fix.diff && " To compare its diff, import its mail, or add a tree that has it.";
    return (
      <Notice tone="good">
        The real fix has merged: <OutsideLink href={fix.hash && mainlineCommitUrl(fix.hash)}>{commit}</OutsideLink>.
        {hint}
      </Notice>
    );
  }
  const mailed = outlines.filter(({ origin }) => origin === "mail");
  const posted = mailed.find(({ state }) => WAITING_STATES.includes(state)) ?? mailed[0];
  if (!posted) return fix && <Notice tone="warn">Someone has already posted a fix: {commit}.</Notice>;
  return (
    <Notice tone="warn">
      {posted.author} has already posted a fix, on <Time at={posted.postedAt} />:{" "}
      <Link href={seriesHref(posted)} className="underline">
        {posted.title}
      </Link>{" "}
      ({SERIES_STATES[posted.state].toLowerCase()}).
    </Notice>
  );
}

export async function Candidates({
  viewer: { db, actor },
  cluster,
  page,
}: SectionProps & { page: number }): Promise<ReactNode> {
  const paging = { page, perPage: COLUMNS_PER_PAGE };
  const [found, { items: runs }, allBugs, tests, testsHere] = await Promise.all([
    listCandidates(db, cluster, paging),
    listDraftRuns(db, cluster.bugIds),
    listClusterBugs(db, cluster.id),
    listTests(db, cluster.bugIds),
    takesTests(db),
  ]);
  const { outlines: candidates, testRuns, currency } = found;
  const hasEvidence = candidates.length + testRuns.length > 0;
  const canJudge = can(actor, "maintainer");
  const tested = new Set(testRuns.map(({ bugId }) => bugId));
  const interest = ({ id, hasReproducer }: ClusterBug): number => 2 * Number(tested.has(id)) + Number(hasReproducer);
  const bugs = allBugs.toSorted((a, b) => interest(b) - interest(a)).slice(0, BUGS_OFFERED);
  const offered = { ...found, clusterId: cluster.id, bugs, tests, canJudge };
  const caution = earlierFixNotice(found);
  return (
    <Panel
      flush
      id="candidates"
      title="Candidates"
      description={
        candidates.length > 0
          ? `${countOf(candidates.length, "patch", "patches")} offered as the fix. A crash that stopped is evidence, not a verdict.`
          : "No patch yet. Attach one, import the list's mail, or let an agent submit one."
      }
      actions={
        canJudge && (
          <>
            {candidates.length > 1 && <TestAllButton clusterId={cluster.id} />}
            <DraftButton clusterId={cluster.id} isPrivate={cluster.circleId !== null} caution={caution} />
          </>
        )
      }
    >
      {(hasEvidence || runs.length > 0) && (
        <div className="divide-y">
          {caution && <div className="p-3">{caution}</div>}
          {candidates.length > 0 && <CandidateColumns offered={offered} paging={paging} />}
          <TestJobs offered={offered} testsHere={testsHere} />
          {testRuns.length > 0 && (
            <div>
              <TestGrid {...offered} />
            </div>
          )}
          <DraftRuns runs={runs} currency={currency} canStop={canJudge} />
          {canJudge && candidates.length > 0 && <NextVerdictKey />}
        </div>
      )}
    </Panel>
  );
}
