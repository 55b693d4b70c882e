import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { EmptyState, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Table, Td, Th } from "@/components/ui/table";
import { requireAccess } from "@/lib/auth/session";
import {
  type CorrespondentItem,
  correspondentQuerySchema,
  listCorrespondents,
} from "@/lib/services/mail/correspondents";

export const metadata: Metadata = { title: "Mail addresses" };

const merge = controlsFor<"POST /mail-addresses/{address}/merge">();

function AddressRow({
  item: { address, name, primaryAddress, isBot, namesake },
}: {
  item: CorrespondentItem;
}): ReactNode {
  return (
    <tr className="max-sm:grid max-sm:py-1.5 max-sm:*:py-0.5">
      <Td className="wrap-anywhere min-w-32">
        {name} {isBot && <Badge>bot</Badge>}
      </Td>
      <Td className="wrap-anywhere min-w-48">
        {address}
        {primaryAddress && <div className="text-muted text-xs">Merged into {primaryAddress}</div>}
        {!primaryAddress && namesake && <div className="text-warn text-xs">Same name as {namesake}</div>}
      </Td>
      <Td>
        <div className="flex gap-2 sm:justify-end">
          {primaryAddress ? (
            <ApiButton small route="POST /mail-addresses/{address}/separate" input={{ address }} done="Separated.">
              Separate
            </ApiButton>
          ) : (
            <DialogButton small label="Merge…" title={`Merge ${address}`}>
              <ApiForm route="POST /mail-addresses/{address}/merge" input={{ address }} submit="Merge" done="Merged.">
                <Field label="Into this address of the same person">
                  <merge.Input name="into" required defaultValue={namesake ?? ""} />
                </Field>
              </ApiForm>
            </DialogButton>
          )}
          <ApiButton
            small
            variant="quiet"
            route="PATCH /mail-addresses/{address}"
            input={{ address, isBot: !isBot }}
            done="Changed."
          >
            {isBot ? "Mark as a person" : "Mark as a bot"}
          </ApiButton>
        </div>
      </Td>
    </tr>
  );
}

export default async function AddressesPage(props: RouteProps): Promise<ReactNode> {
  const { db } = await requireAccess("admin");
  const query = await readQuery(correspondentQuerySchema, props);
  const { items, ...paging } = await listCorrespondents(db, query);
  const head = (
    <>
      <Th className="max-sm:hidden">Name</Th>
      <Th>Address</Th>
      <Th className="max-sm:hidden">
        <span className="sr-only">Actions</span>
      </Th>
    </>
  );
  return (
    <Panel
      flush
      title="Mail addresses"
      description="Merged addresses count as one author or reviewer. A bot's mail never counts as a person's review."
      actions={
        <FilterBar>
          <Input
            type="search"
            name="q"
            aria-label="Search addresses"
            placeholder="Name or address"
            defaultValue={query.q}
          />
        </FilterBar>
      }
    >
      {items.length > 0 ? (
        <Table label="Mail addresses" head={head}>
          {items.map((item) => (
            <AddressRow key={item.address} item={item} />
          ))}
        </Table>
      ) : (
        <EmptyState title={query.q ? "No address matches" : "No mail has been imported yet"} />
      )}
      <Pagination {...paging} />
    </Panel>
  );
}
