import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiForm } from "@/components/api/api-form";
import { EstimateNote } from "@/components/estimate-note";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { Panel } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { MAX_LINES_READ_PER_MAIL, MIN_SAMPLES_TO_REFIT } from "@/lib/cost/estimate";
import { COST_SETTINGS, unpricedModels } from "@/lib/services/costs/cost-settings";
import { loadCosting } from "@/lib/services/costs/load-history";
import { readSetting } from "@/lib/services/settings";
import { PriceTable } from "./price-table";

export const metadata: Metadata = { title: "Rates" };

const TERMS = [
  { name: "perMail", label: "Minutes per review mail", hint: "From anyone but the author and bots." },
  { name: "perHundredWords", label: "Minutes per 100 words", hint: "Written, not quoted." },
  {
    name: "perHundredLines",
    label: "Minutes per 100 lines",
    hint: `Of the patches answered, up to ${MAX_LINES_READ_PER_MAIL} lines each.`,
  },
] as const;

export default async function RatesPage(): Promise<ReactNode> {
  const { db } = await requireAccess("admin");
  const [settings, costing, unpriced] = await Promise.all([
    readSetting(db, COST_SETTINGS),
    loadCosting(db),
    unpricedModels(db),
  ]);
  return (
    <>
      <Panel title="Time" description="What an hour costs, and how review time is estimated where nobody logged it.">
        <ApiForm method="PUT" path="/settings/costs" submit="Save" done="Rates saved.">
          <div className="grid gap-3 sm:grid-cols-3">
            <Field label="Hourly rate" hint="Leave it empty to keep time out of the money.">
              <Input name="hourlyRate" inputMode="decimal" defaultValue={settings.hourlyRate ?? ""} />
            </Field>
            <Field label="Currency" hint="Changing it converts no amounts.">
              <Input name="currency" required maxLength={3} defaultValue={settings.currency} />
            </Field>
          </div>
          <div className="grid gap-3 sm:grid-cols-3">
            {TERMS.map(({ name, label, hint }) => (
              <Field key={name} label={label} hint={hint}>
                <Input name={name} type="number" required min={0} max={1000} step="any" defaultValue={settings[name]} />
              </Field>
            ))}
          </div>
          <Checkbox
            name="refit"
            defaultChecked={settings.refit}
            label={`Refit these three to logged minutes, from ${MIN_SAMPLES_TO_REFIT} answered versions on`}
          />
          <EstimateNote estimate={costing.estimate} />
        </ApiForm>
      </Panel>
      <PriceTable prices={[...costing.prices]} unpriced={unpriced} currency={settings.currency} />
    </>
  );
}
