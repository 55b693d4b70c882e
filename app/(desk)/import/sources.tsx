import { headers } from "next/headers";
import type { ReactNode } from "react";
import { DialogButton } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { LiveProgress } from "@/components/ui/live-progress";
import { EmptyState, Notice, Panel, Preformatted } from "@/components/ui/page";
import { Table, Td } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Viewer } from "@/lib/auth/session";
import { can } from "@/lib/services/actor";
import { listSources } from "@/lib/services/sources/manage-sources";
import { listManagers } from "@/lib/services/sources/manager-calls";
import { PUBLIC_PATCHWORK } from "@/lib/sources/source-config";
import { PUBLIC_DASHBOARD } from "@/lib/sources/syzbot-json";
import { SourceForm } from "./source-form";
import { SourceRow } from "./source-row";

async function ManagerSetup(): Promise<ReactNode> {
  const request = await headers();
  const address = `${request.get("x-forwarded-proto") ?? "http"}://${request.get("x-forwarded-host") ?? request.get("host")}`;
  return (
    <>
      <p>
        Let the manager keep its crashes, and have Oopsdesk read its workdir: then an outage loses nothing. On this
        machine, add the workdir as a source. On another, make a{" "}
        <Link href="/settings/tokens" className="link">
          token
        </Link>{" "}
        with the maintainer role, and run this beside the manager:
      </p>
      <Preformatted>{`OOPSDESK_TOKEN=THE-TOKEN oopsdesk push WORKDIR \\\n  --to ${address} --every 60`}</Preformatted>
      <details>
        <summary className="cursor-pointer text-muted">Or make Oopsdesk the manager's dashboard</summary>
        <div className="mt-2 flex flex-col gap-3">
          <Preformatted>{`"name": "my-manager",\n"dashboard_addr": "${address}",\n"dashboard_client": "my-manager",\n"dashboard_key": "THE TOKEN",\n"tag": "THE KERNEL'S COMMIT HASH"`}</Preformatted>
          <Notice tone="warn">
            With a dashboard set, syz-manager keeps no crash, so what it finds while Oopsdesk is down is lost. It also
            drops the memory leaks that it cannot reproduce, and stops sending its own mail.
          </Notice>
        </div>
      </details>
    </>
  );
}

async function Managers({ viewer }: { viewer: Viewer }): Promise<ReactNode> {
  const managers = await listManagers(viewer.db);
  const connect = (
    <DialogButton label="Connect a manager" title="Connect a syz-manager">
      <ManagerSetup />
    </DialogButton>
  );
  const head = ["Manager", "Last call", "Last crash", "Last refused call"];
  return (
    <Panel
      title="syz-manager"
      description="Your own fuzzer's crashes and reproducers, as it finds them."
      actions={connect}
      flush
    >
      {managers.length > 0 && (
        <Table label="Managers" head={head}>
          {managers.map(({ name, lastCallAt, lastCrashAt, lastError, lastErrorAt }) => (
            <tr key={name}>
              <Td className="font-medium">{name}</Td>
              <Td>
                <Time exact at={lastCallAt} />
              </Td>
              <Td>{lastCrashAt ? <Time exact at={lastCrashAt} /> : "None yet"}</Td>
              <Td>
                {lastErrorAt ? <Time exact at={lastErrorAt} /> : "None"} {lastError}
              </Td>
            </tr>
          ))}
        </Table>
      )}
    </Panel>
  );
}

export async function Sources({ viewer }: { viewer: Viewer }): Promise<ReactNode> {
  if (!can(viewer.actor, "admin")) {
    return (
      <Panel
        title="Sources"
        description="An admin can have syzbot, lore, Patchwork and syz-manager read on a schedule."
      />
    );
  }
  const sources = await listSources(viewer.db);
  const add = (
    <DialogButton label="Add a source" title="Add a source">
      <SourceForm addresses={{ syzbot: PUBLIC_DASHBOARD, patchwork: PUBLIC_PATCHWORK }} />
    </DialogButton>
  );
  return (
    <>
      <Panel
        id="sources"
        title="Sources"
        description="Read on a schedule. A source never overrules a decision made here."
        actions={add}
        flush
      >
        {sources.length === 0 ? (
          <EmptyState
            title="No source yet"
            description="Follow your subsystem on syzbot, a mirror of your list, or a Patchwork project. Until then the server contacts nothing."
          />
        ) : (
          <ul className="divide-y">
            {sources.map((source) => (
              <SourceRow key={source.id} source={source} />
            ))}
          </ul>
        )}
      </Panel>
      <Managers viewer={viewer} />
      {sources.some(({ state }) => state !== "idle") && <LiveProgress />}
    </>
  );
}
