import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/page";
import { describeRejections, type Rejection } from "@/lib/input/rejection";
import type { ImportSummary } from "@/lib/services/reports/import-sink";
import { formatCount } from "@/lib/text/count";

type Counts = Pick<ImportSummary, "added" | "unchanged" | "rejected">;

export function describeCounts({ added, unchanged, rejected }: Counts): string {
  return `${formatCount(added)} added, ${formatCount(unchanged)} unchanged, ${formatCount(rejected)} rejected`;
}

export function RejectionList({ rejections, rejected }: { rejections: Rejection[]; rejected: number }): ReactNode {
  return (
    <ul aria-label="Rejected items" className="wrap-anywhere flex flex-col gap-1 text-bad">
      {describeRejections(rejections).map((text, index) => (
        <li key={index}>{text}</li>
      ))}
      {rejected > rejections.length && (
        <li>… and {formatCount(rejected - rejections.length)} more. The command line lists them all.</li>
      )}
    </ul>
  );
}

export function NoteList({ notes }: { notes: Rejection[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <ul aria-label="Notes" className="wrap-anywhere flex flex-col gap-1 text-warn">
      {describeRejections(notes).map((text, index) => (
        <li key={index}>{text}</li>
      ))}
    </ul>
  );
}

export function ImportResult({ summary }: { summary: ImportSummary }): ReactNode {
  const [firstBugId, ...otherBugIds] = summary.bugIds;
  const wentIn = summary.added + summary.unchanged > 0;
  return (
    <div className="flex flex-col gap-3">
      <Notice tone={summary.rejected === 0 ? "good" : wentIn ? "warn" : "bad"}>{describeCounts(summary)}.</Notice>
      {summary.rejected > 0 && <RejectionList {...summary} />}
      <NoteList notes={summary.notes} />
      {wentIn && (
        <div className="flex flex-wrap gap-2">
          {firstBugId && otherBugIds.length === 0 ? (
            <ButtonLink variant="primary" href={`/clusters/${firstBugId}`}>
              Open its cluster
            </ButtonLink>
          ) : (
            <ButtonLink variant={firstBugId ? "primary" : "plain"} href="/clusters">
              Browse clusters
            </ButtonLink>
          )}
          {!firstBugId && <ButtonLink href="/series">Browse series</ButtonLink>}
        </div>
      )}
    </div>
  );
}
