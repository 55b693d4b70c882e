import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { SubsystemOptions } from "@/components/subsystem-options";
import { Button } from "@/components/ui/button";
import { type Columns, column, DataTable } from "@/components/ui/data-table";
import { Input } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { EmptyState, Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { requireAccess } from "@/lib/auth/session";
import { can } from "@/lib/services/actor";
import { subsystemField } from "@/lib/services/fields";
import { listGuidance } from "@/lib/services/guidance/guidance";

export const metadata: Metadata = { title: "Review guidance" };

export default async function GuidanceListPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const { subsystem } = await readQuery(z.object({ subsystem: subsystemField.optional() }), props);
  if (subsystem) redirect(`/settings/guidance/${subsystem}`);
  const guidance = await listGuidance(db);
  const columns: Columns<(typeof guidance)[number]> = [
    column("Subsystem", (row) => (
      <Link href={`/settings/guidance/${row.subsystem}`} className="link">
        {row.subsystem}
      </Link>
    )),
    column("Version", (row) => row.version),
    column("Changed", (row) => <Time at={row.createdAt} />),
    column("By", (row) => row.actorName),
  ];
  const chooser = (
    <form className="flex gap-2">
      <Input
        name="subsystem"
        aria-label="Subsystem"
        placeholder="Subsystem"
        list="subsystems"
        required
        pattern="[A-Za-z0-9][\w.+\-]{0,59}"
        title="A short name such as net or ext4"
        className="w-36"
      />
      <SubsystemOptions id="subsystems" />
      <Button type="submit">Write guidance</Button>
    </form>
  );
  return (
    <Panel
      title="Review guidance"
      description="What a reviewer of each subsystem must know. It exports as a prompt file for an AI reviewer."
      actions={can(actor, "maintainer") && chooser}
      flush
    >
      {guidance.length === 0 ? (
        <EmptyState
          title="No guidance yet"
          description="Write down the specs, invariants and false alarms that an outsider would miss."
        />
      ) : (
        <DataTable label="Review guidance" rows={guidance} rowKey="subsystem" columns={columns} />
      )}
    </Panel>
  );
}
