import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { type Columns, column, DataTable } from "@/components/ui/data-table";
import { Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import { requireAccess } from "@/lib/auth/session";
import { listTokens, mayGrant } from "@/lib/services/access/tokens";
import { TOKEN_ROLES } from "@/lib/services/actor";
import { NewToken } from "./new-token";

export const metadata: Metadata = { title: "API tokens" };

export default async function TokensPage(): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const tokens = await listTokens(db, actor);
  const usage = (
    <>
      Send it as <code>Authorization: Bearer TOKEN</code>. The{" "}
      <a className="link" href={apiAddress("GET /openapi.json", {})}>
        OpenAPI document
      </a>{" "}
      lists every route.
    </>
  );
  const columns: Columns<(typeof tokens)[number]> = [
    column({ heading: "Name", cellClass: "font-medium" }, (token) => token.name),
    column("Role", (token) => token.role),
    column({ heading: "Starts with", cellClass: "font-mono text-xs" }, (token) => `${token.prefix}…`),
    column("Owner", (token) => token.owner ?? "Command line"),
    column("Created", (token) => <Time at={token.createdAt} />),
    column("Last used", (token) => (token.lastUsedAt ? <Time at={token.lastUsedAt} exact /> : "Never")),
    column("Action", (token) => (
      <ApiButton
        small
        variant="danger"
        route="DELETE /tokens/{id}"
        input={{ id: token.id }}
        confirm={`Revoke “${token.name}”?`}
        done="Token revoked."
      >
        Revoke
      </ApiButton>
    )),
  ];
  return (
    <>
      <Panel title="New token" description={usage}>
        <NewToken roles={TOKEN_ROLES.filter((role) => mayGrant(actor, role))} />
      </Panel>
      <Panel title="Tokens in use" description={tokens.length === 0 && "There are none."} flush>
        {tokens.length > 0 && <DataTable label="Tokens" rows={tokens} rowKey="id" columns={columns} />}
      </Panel>
    </>
  );
}
