import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { type Columns, column, DataTable } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/outside-link";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/services/actor";
import type { MemberBug } from "@/lib/services/clusters/members";
import { listReports } from "@/lib/services/clusters/reports";
import type { SectionProps } from "./section";
import { SplitForm } from "./split-form";

type Props = SectionProps & { bug: MemberBug; shownId: number | undefined; page: number };

export async function BugReports({ viewer: { db, actor }, cluster, bug, shownId, page }: Props): Promise<ReactNode> {
  const { items, ...paging } = await listReports(db, bug.id, { page, perPage: 10 });
  const canSplit = can(actor, "maintainer");
  const columns: Columns<(typeof items)[number]> = [
    canSplit &&
      column({ heading: "Split off", unseen: true, className: "pr-0" }, ({ id }) => (
        <input type="checkbox" name="reportIds" value={id} aria-label={`Split off report ${id}`} />
      )),
    column({ heading: "Seen", cellClass: "text-muted" }, ({ seenAt }) => <Time at={seenAt} exact />),
    column({ heading: "Title", headClass: "w-full min-w-56" }, (report) => (
      <>
        <Link
          href={`/clusters/${cluster.id}?report=${report.id}&reportPage=${page}#stack`}
          className="wrap-anywhere hover:text-accent"
        >
          {report.title}
        </Link>{" "}
        {report.corrupted && <Badge tone="warn">Damaged</Badge>}{" "}
        {report.id === shownId && <Badge tone="accent">Shown above</Badge>}
      </>
    )),
    column(
      { heading: "Kernel", cellClass: "max-w-40 truncate font-mono text-muted text-xs" },
      (row) => row.kernelVersion,
    ),
    column({ heading: "From", cellClass: "whitespace-nowrap text-muted" }, ({ url, source }) => (
      <OutsideLink href={url}>{source}</OutsideLink>
    )),
  ];
  return (
    <Panel
      title="Reports of this bug"
      description={canSplit && "Tick those that are a different bug to split them off."}
      flush
    >
      <SplitForm key={`${bug.id} ${page}`} id={bug.id} noun="report">
        <DataTable label="Reports" rows={items} rowKey="id" columns={columns} />
      </SplitForm>
      <Pagination {...paging} name="reportPage" />
    </Panel>
  );
}
