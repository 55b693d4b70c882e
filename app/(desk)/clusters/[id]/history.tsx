import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { STATUS_LABELS } from "@/lib/identity/cluster-status";
import { can } from "@/lib/services/actor";
import { decisionHistory, type HistoryEntry } from "@/lib/services/decisions/history";
import { countOf } from "@/lib/text/count";
import type { SectionProps } from "./section";
import { UndoButton } from "./undo-button";

const NOUNS: Record<HistoryEntry["kind"], string> = {
  same: "a merge",
  different: "a “different” decision",
  split: "a split",
  split_reports: "a split of reports",
  status: "a change of status",
  subsystems: "a change of subsystems",
  undo: "an undo",
};

function describe({ kind, sides, status, subsystems, reportCount, undoes }: HistoryEntry): ReactNode[] {
  const [first, second] = sides.map(({ id, title }) => (
    <Link key={id} href={`/clusters/${id}`} className="link">
      {title}
    </Link>
  ));
  switch (kind) {
    case "same":
      return ["marked ", second, " as a duplicate of ", first];
    case "different":
      return ["judged ", second, " to be different from ", first];
    case "split":
      return ["split ", second, " off from ", first];
    case "split_reports":
      return [`split ${countOf(reportCount, "report")} off into `, second];
    case "status":
      return [`set the status to ${STATUS_LABELS[status ?? "open"].toLowerCase()}`];
    case "subsystems":
      return [`set the subsystems to ${subsystems.join(", ") || "none"}`];
    case "undo":
      return [`undid ${NOUNS[undoes?.kind ?? "undo"]}`];
  }
}

export async function History({
  viewer: { db, actor },
  cluster,
  page,
}: SectionProps & { page: number }): Promise<ReactNode> {
  const { items, ...paging } = await decisionHistory(db, cluster, { page, perPage: 10 });
  return (
    <Panel title="History" flush>
      {paging.total === 0 && <p className="p-3 text-muted">Nobody has made a decision about this cluster yet.</p>}
      <ol className="divide-y">
        {items.map((entry) => (
          <li key={entry.id} className="flex flex-col gap-1 px-3 py-2">
            <p className="wrap-anywhere">
              <span className="font-medium">{entry.actorName}</span> {describe(entry)}
            </p>
            {entry.reason && <p className="wrap-anywhere border-l-2 pl-2 text-muted">{entry.reason}</p>}
            <div className="flex items-center justify-between gap-2 text-muted text-xs">
              <Time at={entry.decidedAt} exact />
              {entry.isUndone && <Badge>Undone</Badge>}
              {!entry.isUndone && entry.kind !== "undo" && can(actor, "maintainer") && (
                <UndoButton decisionId={entry.id} label={`Undo ${NOUNS[entry.kind]}`} />
              )}
            </div>
          </li>
        ))}
      </ol>
      <Pagination {...paging} name="historyPage" />
    </Panel>
  );
}
