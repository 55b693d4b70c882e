import type { ReactNode } from "react";
import { ApiButton, ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Badge } from "@/components/ui/badge";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { EmptyState, Panel } from "@/components/ui/page";
import { type Micros, moneyToDecimal, type TokenPrice } from "@/lib/cost/money";

import type { ListedPrice } from "@/lib/services/costs/cost-settings";

const { Input } = controlsFor<"POST /prices">();

type Row = { model: string; price?: ListedPrice };
type Props = { prices: ListedPrice[]; unpriced: string[]; currency: string };

const KINDS = { input: "Input", output: "Output", cached: "Cached input" } as const;
const KIND_NAMES = Object.keys(KINDS) as (keyof TokenPrice)[];

function shown(micros: Micros | null | undefined): string {
  return micros === null || micros === undefined ? "" : moneyToDecimal(micros);
}

export function PriceTable({ prices, unpriced, currency }: Props): ReactNode {
  const rows: Row[] = [
    ...unpriced.flatMap((model) => (prices.some((price) => price.model === model) ? [] : { model })),
    ...prices.map((price) => ({ model: price.model, price })),
  ];
  const columns: Columns<Row> = [
    column({ heading: "Model", cellClass: "font-mono" }, ({ model, price }) => (
      <>
        <span>{model}</span> {!price && <Badge tone="warn">In use, no price</Badge>}
        {price && price.currency !== currency && <Badge tone="warn">In {price.currency}, so not used</Badge>}
      </>
    )),
    ...KIND_NAMES.map((kind) => numeric(KINDS[kind], ({ price }: Row) => shown(price?.[kind]))),
    numeric({ heading: "Actions", unseen: true, cellClass: "space-x-2" }, ({ model, price }) => (
      <>
        <PriceDialog
          label={price ? "Edit" : "Set price"}
          model={model}
          price={price?.currency === currency ? price : undefined}
        />
        {price && (
          <ApiButton
            small
            variant="danger"
            route="DELETE /prices/{model}"
            input={{ model }}
            confirm={`Remove the price of ${model}?`}
          >
            Remove
          </ApiButton>
        )}
      </>
    )),
  ];
  return (
    <Panel
      title="Token prices"
      description={`${currency} for a million tokens. A change applies to past entries too, unless they state what was paid.`}
      actions={<PriceDialog label="Add a price" />}
      flush
    >
      {rows.length === 0 ? (
        <EmptyState title="No prices yet" description="Until a model has a price, its tokens count as unknown money." />
      ) : (
        <DataTable label="Token prices" rows={rows} rowKey="model" columns={columns} />
      )}
    </Panel>
  );
}

function PriceDialog({ label, model, price }: { label: string; model?: string; price?: TokenPrice }): ReactNode {
  return (
    <DialogButton small label={label} title="Price for a million tokens">
      <ApiForm route="POST /prices" submit="Save price" done="Price saved.">
        <Field label="Model" hint="Case and a provider's prefix, as in acme/model, do not count.">
          <Input name="model" required defaultValue={model} />
        </Field>
        <div className="grid grid-cols-3 gap-3">
          {KIND_NAMES.map((kind) => (
            <Field key={kind} label={KINDS[kind]}>
              <Input
                name={kind}
                inputMode="decimal"
                required={kind !== "cached"}
                placeholder={kind === "cached" ? "As input" : undefined}
                defaultValue={shown(price?.[kind])}
              />
            </Field>
          ))}
        </div>
      </ApiForm>
    </DialogButton>
  );
}
