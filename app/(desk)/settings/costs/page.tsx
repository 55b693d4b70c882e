import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiForm } from "@/components/api/api-form";
import { controlsFor } from "@/components/api/controls";
import { Field } from "@/components/ui/field";
import { Panel } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { MAX_LINES_READ_PER_MAIL } from "@/lib/cost/estimate";
import { COST_SETTINGS, listPrices, unpricedModels } from "@/lib/services/costs/cost-settings";
import { refitPreview } from "@/lib/services/costs/refit";
import { readSetting } from "@/lib/services/settings";
import { PriceTable } from "./price-table";
import { RefitPanel } from "./refit-panel";

const { Input } = controlsFor<"PUT /settings/costs">();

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
  const [settings, refit, prices, unpriced] = await Promise.all([
    readSetting(db, COST_SETTINGS),
    refitPreview.recent(db, null).then(({ value }) => value),
    listPrices(db),
    unpricedModels(db),
  ]);
  return (
    <>
      <Panel title="Time" description="What an hour costs, and how review time is estimated where nobody logged it.">
        <ApiForm key={JSON.stringify(settings)} route="PUT /settings/costs" submit="Save" done="Rates saved.">
          <div className="grid gap-3 sm:grid-cols-3">
            <Field label="Hourly rate" hint="Leave it empty to keep time out of the money.">
              <Input name="hourlyRate" inputMode="decimal" defaultValue={settings.hourlyRate ?? ""} />
            </Field>
            <Field label="Currency" hint="Bills and prices keep their own. Sums leave out those in another.">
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
        </ApiForm>
      </Panel>
      <RefitPanel refit={refit} settings={settings} />
      <PriceTable prices={prices} unpriced={unpriced} currency={settings.currency} />
    </>
  );
}
