import { FlaskConical, GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { VerdictBadge } from "@/components/candidates/badges";
import { CompactDiff } from "@/components/diff/compact-diff";
import { SeriesStateBadge } from "@/components/series-badges";
import { Badge } from "@/components/ui/badge";
import { DownloadButton } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/outside-link";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import { LIKENESS_LABELS } from "@/lib/candidate/likeness";
import { formatMinutes } from "@/lib/cost/duration";
import { mainlineCommitUrl } from "@/lib/identity/outside-urls";
import type { ClusterBug } from "@/lib/services/candidates/export-candidate";
import type { KnownFix } from "@/lib/services/candidates/known-fix";
import type { CandidateEvidence, ClusterCandidates } from "@/lib/services/candidates/list-candidates";
import type { Paging } from "@/lib/services/paging";
import type { TestView } from "@/lib/services/test-jobs/read-tests";
import { EvidenceFacts, Reasoning, seriesHref } from "./evidence";
import { SyzTestMail } from "./syz-test-mail";
import { TestRunForm } from "./test-run-form";
import { VerdictForm } from "./verdict-form";

export type OfferedProps = ClusterCandidates & {
  clusterId: number;
  bugs: ClusterBug[];
  tests: TestView[];
  canJudge: boolean;
};

type ColumnProps = { candidate: CandidateEvidence; offered: OfferedProps };

const ORIGINS = { mail: "Posted by", attached: "From", submitted: "Submitted by", drafted: "Drafting run:" };
/** Every column has the same five parts, and a subgrid keeps each level with its neighbours'. */
const COLUMN =
  "row-span-5 grid min-w-0 snap-start grid-cols-1 grid-rows-subgrid border-r last:border-r-0 *:flex *:min-w-0 *:flex-col *:gap-2 *:px-3 *:py-2";

/** A candidate's short name, which stays the same whatever the order of the columns. */
export function nameOf({ seriesId }: Pick<CandidateEvidence, "seriesId">): string {
  return `#${seriesId}`;
}

function Heading({ candidate, offered }: ColumnProps): ReactNode {
  const { title, version, author, postedAt, origin, state, merged, likeness, patchCount, shownPatches } = candidate;
  const { insertions, deletions, identicalTo } = candidate;
  const twins = offered.outlines.filter(({ postingId }) => identicalTo.includes(postingId));
  return (
    <header>
      <h3 className="wrap-anywhere font-medium">
        <span className="mr-1.5 text-muted">{nameOf(candidate)}</span>
        <Link href={seriesHref(candidate)} className="link">
          {title}
        </Link>
      </h3>
      <p className="wrap-anywhere -mt-1.5 text-muted text-xs">
        {ORIGINS[origin]} {author}, <Time at={postedAt} /> · v{version}
        {patchCount > 1 && ` · ${patchCount} patches`} · +{insertions}&nbsp;−{deletions}
        {shownPatches.length < patchCount && ` · only patch ${shownPatches.join(", ")} is shown`}
      </p>
      <div className="flex flex-wrap gap-1 empty:hidden">
        {merged ? (
          <Badge tone="good">
            <GitMerge /> Merged
          </Badge>
        ) : (
          state !== "new" && <SeriesStateBadge state={state} />
        )}
        {twins.length > 0 && <Badge tone="accent">Same diff as {twins.slice(0, 3).map(nameOf).join(", ")}</Badge>}
        {likeness && !merged && (
          <Badge tone={likeness === "identical" ? "good" : "neutral"}>{LIKENESS_LABELS[likeness]}</Badge>
        )}
      </div>
    </header>
  );
}

function Judgement({ candidate, offered: { clusterId, bugs, tests, canJudge } }: ColumnProps): ReactNode {
  const ids = { id: clusterId, postingId: candidate.postingId };
  const verdicts = [candidate, ...candidate.earlierVersions].flatMap(({ verdicts, version }) =>
    verdicts.map((one) => ({ ...one, version })),
  );
  const [standing] = candidate.verdicts;
  const isInTest = tests.some(({ postingId, finishedAt }) => postingId === candidate.postingId && !finishedAt);
  return (
    <footer className="justify-between border-t">
      <div className="flex flex-col gap-1">
        <h4 className="text-muted text-xs">Verdict</h4>
        {!standing && (
          <p>
            <VerdictBadge verdict={null} />
          </p>
        )}
        {verdicts.map(({ id, verdict, actorName, minutes, note, createdAt, version }) => (
          <p key={id} className="wrap-anywhere">
            {id === standing?.id ? (
              <VerdictBadge verdict={verdict} />
            ) : (
              <span className="text-muted text-xs">
                Earlier, on v{version}: {verdict}.
              </span>
            )}{" "}
            <span className="text-muted text-xs">
              {actorName}, <Time at={createdAt} />
              {minutes !== null && `, ${formatMinutes(minutes)}`}
            </span>{" "}
            {canJudge && id === standing?.id && (
              <ApiButton
                small
                variant="quiet"
                route="DELETE /candidate-verdicts/{id}"
                input={{ id }}
                done="Verdict withdrawn."
              >
                Withdraw
              </ApiButton>
            )}
            {note && <span className="block">{note}</span>}
          </p>
        ))}
      </div>
      <div className="flex flex-col gap-2 print:hidden">
        {canJudge && <VerdictForm ids={ids} isJudged={Boolean(standing)} />}
        <div className="flex flex-wrap items-center gap-1">
          {isInTest ? (
            <Badge tone="accent">Test under way</Badge>
          ) : (
            canJudge && (
              <ApiButton
                small
                route="POST /clusters/{id}/candidates/{postingId}/tests"
                input={ids}
                done="The test is queued."
              >
                <FlaskConical /> Test
              </ApiButton>
            )
          )}
          <DownloadButton
            small
            variant="quiet"
            href={apiAddress("GET /clusters/{id}/candidates/{postingId}/patch", ids)}
          >
            Patch
          </DownloadButton>
          {bugs.some(({ syzbotId }) => syzbotId) && (
            <DialogButton small wide variant="quiet" label="#syz test" title="Ask syzbot to test it">
              <SyzTestMail ids={ids} all={bugs} />
            </DialogButton>
          )}
          {canJudge && (
            <>
              <DialogButton small variant="quiet" label="Add test run" title="Record a test run">
                <TestRunForm ids={ids} bugs={bugs} />
              </DialogButton>
              <ApiButton
                small
                variant="quiet"
                route="DELETE /clusters/{id}/candidates/{postingId}"
                input={ids}
                done="Detached. Its series is kept."
                confirm="Detach this candidate from the cluster?"
              >
                Detach
              </ApiButton>
            </>
          )}
        </div>
      </div>
    </footer>
  );
}

function RealFix({ fix: { hash, title, reason, diff, diffSource } }: { fix: KnownFix }): ReactNode {
  return (
    <article aria-label="The real fix" className={`${COLUMN} bg-good-soft/30`}>
      <header>
        <h3 className="wrap-anywhere font-medium">{title ?? "A commit known by its hash"}</h3>
        <p className="-mt-1.5 font-mono text-xs">
          {hash && <OutsideLink href={mainlineCommitUrl(hash)}>{hash.slice(0, 12)}</OutsideLink>}
        </p>
        <p>
          <Badge tone="good">
            <GitMerge /> The real fix
          </Badge>
        </p>
      </header>
      <div className="text-muted">{reason}</div>
      <div className="text-muted text-xs">
        {diffSource === "mail" && "This is the diff as it was last mailed; the commit may differ."}
      </div>
      <div>{diff && <CompactDiff diff={diff} />}</div>
    </article>
  );
}

export function CandidateColumns({ offered, paging }: { offered: OfferedProps; paging: Paging }): ReactNode {
  const { candidates, outlines, fix, currency } = offered;
  const fixIsCandidate = fix?.diffSource === "mail" && candidates.some(({ postingId }) => postingId === fix.postingId);
  return (
    <div>
      <div className="grid snap-x auto-cols-[minmax(min(21rem,92%),1fr)] grid-flow-col grid-rows-[repeat(5,auto)] overflow-x-auto">
        {fix?.merged && fix.diff && !fixIsCandidate && <RealFix fix={fix} />}
        {candidates.map((candidate) => (
          <article
            key={candidate.seriesId}
            id={`candidate-${candidate.postingId}`}
            aria-label={candidate.title}
            className={COLUMN}
          >
            <Heading candidate={candidate} offered={offered} />
            <div>
              <Reasoning candidate={candidate} />
            </div>
            <div>
              <EvidenceFacts candidate={candidate} currency={currency} />
            </div>
            <div>
              <CompactDiff diff={candidate.diff} />
            </div>
            <Judgement candidate={candidate} offered={offered} />
          </article>
        ))}
      </div>
      <Pagination {...paging} total={outlines.length} name="candidatePage" />
    </div>
  );
}
