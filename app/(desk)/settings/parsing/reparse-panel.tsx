import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { type Columns, column, DataTable } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { LiveProgress } from "@/components/ui/live-progress";
import { Notice, Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import type { ParserStatus, ReparseRun } from "@/lib/services/parsing/reparse-run";
import { describeTally, type Example, FIELD_LABELS, MOST_EXAMPLES } from "@/lib/services/parsing/tally";
import { countOf, formatCount } from "@/lib/text/count";

function Progress({ run }: { run: ReparseRun }): ReactNode {
  const logs = `${formatCount(run.tally.logs)} of ${countOf(run.totalLogs, "log")}`;
  return (
    <div role="status" className="flex flex-wrap items-center gap-3">
      <progress aria-label="Logs parsed" value={run.tally.logs} max={Math.max(run.totalLogs, 1)} />
      {run.stage === "bugs" ? "Regrouping bugs" : `${run.apply ? "Applying" : "Previewing"}: ${logs}`}
      <LiveProgress />
    </div>
  );
}

function Examples({ examples }: { examples: Example[] }): ReactNode {
  const rows = examples.map((example, index) => ({ ...example, index }));
  const columns: Columns<(typeof rows)[number]> = [
    column("Bug", ({ bugId }) => (
      <Link className="link" href={`/clusters/${bugId}`}>
        #{bugId}
      </Link>
    )),
    column({ heading: "What", cellClass: "whitespace-nowrap" }, ({ field }) => FIELD_LABELS[field]),
    column({ heading: "Before", cellClass: "min-w-56 font-mono text-muted text-xs" }, ({ before }) => before),
    column({ heading: "After", cellClass: "min-w-56 font-mono text-xs" }, ({ after }) => after),
  ];
  return (
    <div className="border-t">
      <DataTable label="Changes" rows={rows} rowKey="index" columns={columns} />
      {examples.length === MOST_EXAMPLES && (
        <p className="border-t px-3 py-2 text-muted text-xs">The first {MOST_EXAMPLES} different changes.</p>
      )}
    </div>
  );
}

export function ReparsePanel({ status, noiseFrames }: { status: ParserStatus; noiseFrames: string[] }): ReactNode {
  const { run, outdatedReports, parserVersion } = status;
  const isRunning = run !== null && run.stage !== "done";
  const isStale = (run?.noiseFrames ?? []).join() !== noiseFrames.join();
  const canApply =
    run?.stage === "done" && !run.apply && !isStale && run.tally.changed + run.tally.found + outdatedReports > 0;
  const actions = (
    <>
      {!(isRunning && run.apply) && (
        <ApiButton small route="POST /reparse">
          Preview changes
        </ApiButton>
      )}
      {canApply && (
        <ApiButton small variant="primary" route="POST /reparse" input={{ apply: true }}>
          Apply changes
        </ApiButton>
      )}
    </>
  );
  const description = `Parser version ${parserVersion}. Retitled reports move to the bug of their new title, except out of a bug that someone has decided about.`;
  return (
    <Panel title="Parse stored logs again" description={description} actions={actions} flush>
      <div className="flex flex-col gap-2 p-3">
        {outdatedReports > 0 && <Notice tone="warn">An older parser read {countOf(outdatedReports, "report")}.</Notice>}
        {isStale && !isRunning && (
          <Notice tone="warn">The noise frames have changed. Preview to see the effect on stored reports.</Notice>
        )}
        {!run && <p className="text-muted">A preview stores nothing.</p>}
        {isRunning && <Progress run={run} />}
        {run && !isRunning && (
          <p role="status">
            {describeTally(run.tally, run.apply)}{" "}
            <span className="text-muted">
              {run.apply ? "Applied" : "Previewed"} by {run.startedBy}, <Time at={run.startedAt} exact />.
            </span>
          </p>
        )}
      </div>
      {run && run.tally.examples.length > 0 && <Examples examples={run.tally.examples} />}
    </Panel>
  );
}
