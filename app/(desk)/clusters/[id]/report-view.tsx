import type { ReactNode } from "react";
import { StackView } from "@/components/clusters/stack-view";
import { DeleteButton } from "@/components/removal/removal-dialog";
import { DownloadButton } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { EmptyState, Notice, Panel, Preformatted } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import type { Stack } from "@/lib/crash/crash";
import { sourceLineUrl } from "@/lib/identity/outside-urls";
import { DESCRIBED } from "@/lib/reports/described";
import type { FullReport } from "@/lib/services/clusters/reports";
import { countOf } from "@/lib/text/count";
import { cutToWeight } from "@/lib/text/page-weight";
import { Description } from "./description";

type Props = {
  report: FullReport | null;
  bugTitle: string | undefined;
  canDownload: boolean;
  canDelete: boolean;
  opensSource: boolean;
};

const SHOWN_STACKS = 4;
const TEXT_ROOM = 100_000;

const SOURCE_NAMES: Record<string, string> = {
  log: "a log",
  draft: "a log",
  description: "a description",
  jsonl: "JSON Lines",
  sample: "the sample data",
  "syzbot-json": "syzbot",
  "syzbot-mail": "syzbot's mail",
  "syz-manager-workdir": "a syz-manager folder",
};

function Problems({ crash }: Pick<FullReport, "crash">): ReactNode {
  if (!crash)
    return (
      <Notice tone="warn">
        No crash was recognised in this log. It is kept whole, and re-parsing will try it again.
      </Notice>
    );
  if (crash.problems.length === 0) return null;
  return (
    <Notice tone={crash.corrupted ? "warn" : "neutral"}>
      {crash.corrupted && <strong>Damaged report. </strong>}
      {crash.problems.join(" ")}
    </Notice>
  );
}

export function ReportView({ report, bugTitle, canDownload, canDelete, opensSource }: Props): ReactNode {
  if (!report) {
    return (
      <Panel title="Stack">
        <EmptyState
          title="No report yet"
          description="Only this bug's title has arrived. Import its report mail, or sync syzbot, to see its stack."
        />
      </Panel>
    );
  }
  const stacks = report.crash?.stacks ?? [];
  const shown = stacks.filter((stack, index) => index === 0 || stack.kind !== "related").slice(0, SHOWN_STACKS);
  const folded = stacks.filter((stack) => !shown.includes(stack));
  const isDescribed = report.type === DESCRIBED;
  const start = cutToWeight(report.text, TEXT_ROOM);
  const text = start === report.text ? start : `${start}\n[The rest is in the original log.]`;
  const view = (stack: Stack, index: number): ReactNode => (
    <StackView
      key={index}
      stack={stack}
      sourceUrl={(frame) => sourceLineUrl(report, frame)}
      reportId={opensSource ? report.id : undefined}
    />
  );
  const description = (
    <span className="wrap-anywhere">
      {bugTitle && `${bugTitle} · `}
      {report.dated ? (isDescribed ? "Reported" : "Crashed") : "Received"} <Time at={report.seenAt} exact /> · from{" "}
      {SOURCE_NAMES[report.source] ?? report.source}
    </span>
  );
  const actions = (
    <>
      {canDelete && (
        <DeleteButton noun="report" route="DELETE /reports/{id}" input={{ id: report.id }} listHref="/clusters" />
      )}
      {text && <CopyButton small text={text} label="Copy report" />}
      {canDownload && (
        <DownloadButton small href={apiAddress("GET /reports/{id}/log", { id: report.id })}>
          Original log
        </DownloadButton>
      )}
    </>
  );
  if (isDescribed) {
    return (
      <Panel id="stack" title="Description" description={description} actions={actions} flush>
        <Description report={{ ...report, text }} />
      </Panel>
    );
  }
  return (
    <Panel id="stack" title="Stack" description={description} actions={actions} flush>
      <div className="flex flex-col gap-2 px-3.5 py-2">
        <Problems crash={report.crash} />
        {report.crash?.blameReason && <p className="wrap-anywhere text-muted">{report.crash.blameReason}</p>}
      </div>
      {shown.map(view)}
      {folded.length > 0 && (
        <details className="border-t">
          <summary className="px-3.5 py-2 font-semibold text-xs">{countOf(folded.length, "more stack")}</summary>
          {folded.map(view)}
        </details>
      )}
      {report.text && (
        <details className="border-t" open={stacks.length === 0}>
          <summary className="px-3.5 py-2 font-semibold text-xs">Full report</summary>
          <Preformatted className="mx-3 mb-3 max-h-[40rem]">{text}</Preformatted>
        </details>
      )}
    </Panel>
  );
}
