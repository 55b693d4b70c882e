import type { ReactNode } from "react";
import { DeleteButton } from "@/components/removal/removal-dialog";
import { Badge } from "@/components/ui/badge";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/outside-link";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import type { MemberBug } from "@/lib/services/clusters/members";
import { pageFrom } from "@/lib/services/paging";
import { formatCount } from "@/lib/text/count";
import { SplitForm } from "./split-form";

const BUGS_PER_PAGE = 25;

type Props = {
  clusterId: number;
  members: MemberBug[];
  page: number;
  shownId: number | undefined;
  canSplit: boolean;
  canDelete: boolean;
};

export function Members({ clusterId, members, page, shownId, canSplit, canDelete }: Props): ReactNode {
  const { items, ...paging } = pageFrom(members, { page, perPage: BUGS_PER_PAGE });
  const isSeveral = members.length > 1;
  const hasChoices = canSplit && isSeveral;
  const columns: Columns<MemberBug> = [
    hasChoices &&
      column({ heading: "Split off", unseen: true, className: "pr-0" }, (bug) => (
        <input type="checkbox" name="bugIds" value={bug.id} aria-label={`Split off ${bug.title}`} />
      )),
    column({ heading: "Title", headClass: "w-full min-w-56" }, (bug) => (
      <>
        <Link
          href={`/clusters/${clusterId}?bug=${bug.id}${page > 1 ? `&bugPage=${page}` : ""}#stack`}
          className="wrap-anywhere font-medium hover:text-accent"
        >
          {bug.title}
        </Link>{" "}
        {isSeveral && bug.id === shownId && <Badge tone="accent">Shown above</Badge>}
        <p className="wrap-anywhere text-muted text-xs">
          {isSeveral && bug.isLead ? "Gives the cluster its title" : bug.joinedBy}
        </p>
        {bug.splitFromId && (
          <Link href={`/clusters/${bug.splitFromId}`} className="link text-xs">
            Split off from bug {bug.splitFromId}
          </Link>
        )}
      </>
    )),
    column({ heading: "Source", cellClass: "whitespace-nowrap text-muted" }, (bug) => (
      <OutsideLink href={bug.url}>
        {bug.url && "syzbot "}
        {bug.outsideIds[0] ? (
          <code className="text-xs">{bug.outsideIds[0].id.slice(0, bug.url ? 8 : 20)}</code>
        ) : (
          "Local"
        )}
      </OutsideLink>
    )),
    numeric("Reports", (bug) => formatCount(bug.reportCount)),
    column({ heading: "First seen", cellClass: "text-muted" }, (bug) => <Time at={bug.firstSeenAt} />),
    canDelete &&
      column({ heading: "Delete", unseen: true }, ({ id }) => (
        <DeleteButton noun="bug" route="DELETE /bugs/{id}" input={{ id }} listHref="/clusters" />
      )),
  ];
  return (
    <Panel
      id="bugs"
      title="Bugs in this cluster"
      description={hasChoices && "Tick those that have another root cause to split them off."}
      flush
    >
      <SplitForm key={page} id={clusterId} noun="bug">
        <DataTable label="Bugs" rows={items} rowKey="id" columns={columns} />
      </SplitForm>
      <Pagination {...paging} name="bugPage" />
    </Panel>
  );
}
