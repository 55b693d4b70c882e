import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Table, Td } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { requireAccess } from "@/lib/auth/session";
import { listAudit } from "@/lib/services/access/audit";
import { describeValues } from "@/lib/services/access/audit-values";
import { pagingFields } from "@/lib/services/paging";

export const metadata: Metadata = { title: "Audit log" };

export default async function AuditPage(props: RouteProps): Promise<ReactNode> {
  const { db } = await requireAccess("admin");
  const { items, ...paging } = await listAudit(db, await readQuery(z.object(pagingFields), props));
  return (
    <Panel
      title="Audit log"
      description="Changes made through the pages or the API, and to users and tokens on the command line."
      flush
    >
      <Table label="Audit log" head={["When", "Who", "What", "On", "Values"]}>
        {items.map((entry) => (
          <tr key={entry.id}>
            <Td className="text-muted">
              <Time at={entry.at} exact />
            </Td>
            <Td>{entry.actorName}</Td>
            <Td>{entry.action}</Td>
            <Td className="font-mono text-xs">{entry.target}</Td>
            <Td className="wrap-anywhere min-w-48 text-xs">
              {describeValues(entry.values).map((line) => (
                <div key={line}>{line}</div>
              ))}
            </Td>
          </tr>
        ))}
      </Table>
      <Pagination {...paging} />
    </Panel>
  );
}
