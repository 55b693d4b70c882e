import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { OutsideLink } from "@/components/ui/outside-link";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Table, Td, Th } from "@/components/ui/table";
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
  const head = (
    <>
      {canSplit && (
        <Th className="pr-0">
          <span className="sr-only">Split off</span>
        </Th>
      )}
      <Th>Seen</Th>
      <Th className="w-full min-w-56">Title</Th>
      <Th>Kernel</Th>
      <Th>From</Th>
    </>
  );
  return (
    <Panel
      title="Reports of this bug"
      description={canSplit && "Tick those that are a different bug to split them off."}
      flush
    >
      <SplitForm key={`${bug.id} ${page}`} id={bug.id} noun="report">
        <Table label="Reports" head={head}>
          {items.map((report) => (
            <tr key={report.id}>
              {canSplit && (
                <Td className="pr-0">
                  <input
                    type="checkbox"
                    name="reportIds"
                    value={report.id}
                    aria-label={`Split off report ${report.id}`}
                  />
                </Td>
              )}
              <Td className="text-muted">
                <Time at={report.seenAt} exact />
              </Td>
              <Td>
                <Link
                  href={`/clusters/${cluster.id}?report=${report.id}&reportPage=${page}#stack`}
                  className="wrap-anywhere hover:text-accent"
                >
                  {report.title}
                </Link>{" "}
                {report.corrupted && <Badge tone="warn">Damaged</Badge>}{" "}
                {report.id === shownId && <Badge tone="accent">Shown above</Badge>}
              </Td>
              <Td className="max-w-40 truncate font-mono text-muted text-xs">{report.kernelVersion}</Td>
              <Td className="whitespace-nowrap text-muted">
                <OutsideLink href={report.url}>{report.source}</OutsideLink>
              </Td>
            </tr>
          ))}
        </Table>
      </SplitForm>
      <Pagination {...paging} name="reportPage" />
    </Panel>
  );
}
