import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiButton } from "@/components/api/api-form";
import { Panel } from "@/components/ui/page";
import { Table, Td } from "@/components/ui/table";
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
  const head = ["Name", "Role", "Starts with", "Owner", "Created", "Last used", "Action"];
  return (
    <>
      <Panel title="New token" description={usage}>
        <NewToken roles={TOKEN_ROLES.filter((role) => mayGrant(actor, role))} />
      </Panel>
      <Panel title="Tokens in use" description={tokens.length === 0 && "There are none."} flush>
        {tokens.length > 0 && (
          <Table label="Tokens" head={head}>
            {tokens.map((token) => (
              <tr key={token.id}>
                <Td className="font-medium">{token.name}</Td>
                <Td>{token.role}</Td>
                <Td className="font-mono text-xs">{token.prefix}…</Td>
                <Td>{token.owner ?? "Command line"}</Td>
                <Td>
                  <Time at={token.createdAt} />
                </Td>
                <Td>{token.lastUsedAt ? <Time at={token.lastUsedAt} exact /> : "Never"}</Td>
                <Td>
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
                </Td>
              </tr>
            ))}
          </Table>
        )}
      </Panel>
    </>
  );
}
