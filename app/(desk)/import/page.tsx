import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { DescribeBug } from "@/components/clusters/describe-bug";
import { DeleteMailById, UndoImportButton } from "@/components/removal/removal-dialog";
import { Badge } from "@/components/ui/badge";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { requireAccess } from "@/lib/auth/session";
import { type ImportRunRow, listImportRuns } from "@/lib/services/import/import-runs";
import { pagingFields } from "@/lib/services/paging";
import { formatCount } from "@/lib/text/count";
import { ImportForm } from "./import-form";
import { NoteList, RejectionList } from "./import-result";
import { Sources } from "./sources";

export const metadata: Metadata = { title: "Import" };

const STATES: Record<ImportRunRow["state"], ReactNode> = {
  finished: null,
  running: <Badge tone="accent">Running</Badge>,
  undone: <Badge>Undone</Badge>,
  "cut-off": <Badge tone="warn">Cut off: import it again for the rest</Badge>,
};

export default async function ImportPage(props: RouteProps): Promise<ReactNode> {
  const viewer = await requireAccess("maintainer");
  const { page } = await readQuery(z.object({ page: pagingFields.page }), props);
  const { items, ...paging } = await listImportRuns(viewer.db, viewer.actor, { page, perPage: 10 });
  const isAdmin = viewer.actor.role === "admin";
  const columns: Columns<ImportRunRow> = [
    column({ heading: "Started", cellClass: "text-muted" }, (run) => <Time at={run.startedAt} exact />),
    column({ heading: "Input", cellClass: "wrap-anywhere w-full min-w-48" }, (run) => (
      <>
        <bdi>{run.label}</bdi> {STATES[run.state]} {run.isPrivate && <Badge tone="bad">Private</Badge>}
        {run.rejected + run.notes.length > 0 && (
          <details className="text-xs">
            <summary className="py-1 text-muted">What was left out</summary>
            <RejectionList {...run} />
            <NoteList notes={run.notes} />
          </details>
        )}
      </>
    )),
    column({ heading: "By", cellClass: "whitespace-nowrap text-muted" }, (run) => run.actorName),
    numeric("Added", (run) => formatCount(run.added)),
    numeric("Unchanged", (run) => formatCount(run.unchanged)),
    numeric("Rejected", (run) => formatCount(run.rejected)),
    column(
      { heading: "Undo", unseen: true },
      (run) => run.canUndo && <UndoImportButton importId={run.id} isAdmin={isAdmin} />,
    ),
  ];
  return (
    <Page
      title="Import"
      description="Each file is recognised by its content. Importing again adds nothing, and a bad item never stops the rest."
      actions={
        <>
          <DescribeBug />
          {isAdmin && <DeleteMailById />}
        </>
      }
    >
      <ImportForm />
      <Sources viewer={viewer} />
      {paging.total > 0 && (
        <Panel title="Past imports" flush>
          <DataTable label="Past imports" rows={items} rowKey="id" rowClass="align-top" columns={columns} />
          <Pagination {...paging} />
        </Panel>
      )}
    </Page>
  );
}
