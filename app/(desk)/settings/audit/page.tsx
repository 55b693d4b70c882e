import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { type Columns, column, DataTable } from "@/components/ui/data-table";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { requireAccess } from "@/lib/auth/session";
import { listAudit } from "@/lib/services/access/audit";
import { describeValues } from "@/lib/services/access/audit-values";
import { pagingFields } from "@/lib/services/paging";

export const metadata: Metadata = { title: "Audit log" };

export default async function AuditPage(props: RouteProps): Promise<ReactNode> {
  const { db } = await requireAccess("admin");
  const { items, ...paging } = await listAudit(db, await readQuery(z.object(pagingFields), props));
  const columns: Columns<(typeof items)[number]> = [
    column({ heading: "When", cellClass: "text-muted" }, ({ at }) => <Time at={at} exact />),
    column("Who", ({ actorName }) => actorName),
    column("What", ({ action }) => action),
    column({ heading: "On", cellClass: "font-mono text-xs" }, ({ target }) => target),
    column({ heading: "Values", cellClass: "wrap-anywhere min-w-48 text-xs" }, ({ values }) =>
      describeValues(values).map((line) => <div key={line}>{line}</div>),
    ),
  ];
  return (
    <Panel
      title="Audit log"
      description="Changes made through the pages or the API, and to users and tokens on the command line."
      flush
    >
      <DataTable label="Audit log" rows={items} rowKey="id" columns={columns} />
      <Pagination {...paging} />
    </Panel>
  );
}
