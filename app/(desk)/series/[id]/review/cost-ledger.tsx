import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Options } from "@/components/labelled-options";
import { DownloadButton } from "@/components/ui/button";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Panel } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import { formatMinutes } from "@/lib/cost/duration";
import { ACTIVITIES, BASES } from "@/lib/cost/ledger";
import { formatMoney } from "@/lib/cost/money";
import { sumKnown } from "@/lib/cost/statistics";
import { type Actor, can } from "@/lib/services/actor";
import type { SeriesCostView } from "@/lib/services/costs/series-cost";
import { mayWithdraw } from "@/lib/services/own-records";
import { formatCount } from "@/lib/text/count";

const { Input, Select } = controlsFor<"POST /postings/{id}/cost-entries">();

type Props = { cost: SeriesCostView; actor: Actor; postingId: number };

export function CostLedger({ cost: { id, entries, versions, currency }, actor, postingId }: Props): ReactNode {
  const versionOf = (wanted: number | null): string => `v${versions.find((one) => one.postingId === wanted)?.version}`;
  const actions = (
    <>
      {entries.length > 0 && (
        <DownloadButton small href={apiAddress("GET /cost-entries.csv", { seriesId: id })}>
          CSV
        </DownloadButton>
      )}
      {can(actor, "maintainer") && (
        <DialogButton
          small
          title={`Add a cost to ${versionOf(postingId)}`}
          label={
            <>
              <Plus /> Add a cost
            </>
          }
        >
          <CostForm postingId={postingId} currency={currency} />
        </DialogButton>
      )}
    </>
  );
  const rows = entries.map((entry) => ({ ...entry, tokens: sumKnown([entry.inputTokens, entry.outputTokens]) }));
  const columns: Columns<(typeof rows)[number]> = [
    column({ heading: "What", cellClass: "min-w-44" }, (entry) => (
      <>
        {ACTIVITIES[entry.activity]}, {versionOf(entry.postingId)}
        <div className="wrap-anywhere text-muted text-xs">
          {[entry.basis, entry.model, entry.note].filter(Boolean).join(" · ")}
        </div>
      </>
    )),
    column("Who", (entry) => (
      <>
        <span>{entry.spentBy ?? entry.actorName}</span>
        <div className="text-muted text-xs">
          <Time at={entry.spentAt} />
        </div>
      </>
    )),
    numeric("Time", ({ minutes }) => minutes !== null && formatMinutes(minutes)),
    numeric("Tokens", ({ tokens }) => tokens !== null && formatCount(tokens)),
    numeric(
      "Money",
      (row) => (row.spendMicros !== null || row.tokens !== null) && formatMoney(row.spendMicros, row.currency),
    ),
    numeric(
      { heading: "Remove", unseen: true },
      (entry) =>
        mayWithdraw(actor, entry) && (
          <ApiButton
            small
            variant="quiet"
            route="DELETE /cost-entries/{id}"
            input={{ id: entry.id }}
            aria-label="Remove this cost"
            confirm="Remove this cost from the ledger?"
            done="Cost removed."
          >
            <Trash2 />
          </ApiButton>
        ),
    ),
  ];
  return (
    <Panel
      id="ledger"
      title="Ledger"
      description={entries.length === 0 && "Nothing is logged yet."}
      actions={actions}
      flush
    >
      {entries.length > 0 && <DataTable label="Cost entries" rows={rows} rowKey="id" columns={columns} />}
    </Panel>
  );
}

function CostForm({ postingId, currency }: { postingId: number; currency: string }): ReactNode {
  return (
    <ApiForm route="POST /postings/{id}/cost-entries" input={{ id: postingId }} submit="Add cost" done="Cost added.">
      <div className="grid grid-cols-2 gap-3">
        <Field label="Spent on">
          <Select name="activity">
            <Options of={ACTIVITIES} />
          </Select>
        </Field>
        <Field label="The figures are">
          <Select name="basis" defaultValue="reported">
            <Options of={BASES} />
          </Select>
        </Field>
        <Field label="Time">
          <Input name="minutes" placeholder="90, 1.5h or 1h30" autoComplete="off" />
        </Field>
        <Field label={`Money paid (${currency})`}>
          <Input name="money" inputMode="decimal" placeholder="Else tokens are priced" autoComplete="off" />
        </Field>
        <Field label="Person or AI reviewer">
          <Input name="spentBy" placeholder="You" />
        </Field>
        <Field label="Model">
          <Input name="model" />
        </Field>
        <Field label="Input tokens">
          <Input name="inputTokens" autoComplete="off" />
        </Field>
        <Field label="Output tokens">
          <Input name="outputTokens" autoComplete="off" />
        </Field>
      </div>
      <Field label="Note">
        <Input name="note" maxLength={2000} autoComplete="off" />
      </Field>
    </ApiForm>
  );
}
