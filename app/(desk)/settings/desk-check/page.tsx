import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { ButtonLink } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Select } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { EmptyState, Panel, Preformatted } from "@/components/ui/page";
import { requireAccess } from "@/lib/auth/session";
import { changedThresholds } from "@/lib/desk-check/threshold-input";
import { listThresholds } from "@/lib/services/desk-check/thresholds";
import { subsystemField } from "@/lib/services/fields";
import { countOf } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";
import { ThresholdEditor } from "./threshold-editor";

export const metadata: Metadata = { title: "Desk check settings" };

const query = z.object({ subsystem: subsystemField.optional() });

export default async function DeskCheckSettings(props: RouteProps): Promise<ReactNode> {
  const { db } = await requireAccess("maintainer");
  const [{ subsystem }, all] = await Promise.all([readQuery(query, props), listThresholds(db)]);
  const chosen = all.find((row) => row.subsystem === subsystem) ?? all.toSorted((a, b) => b.postings - a.postings)[0];
  if (!chosen) {
    return (
      <Panel>
        <EmptyState
          title="No subsystem has a series yet"
          description="Import some list mail. Then each subsystem can set its thresholds here, and see what they would have returned."
          actions={<ButtonLink href="/import">Import mail</ButtonLink>}
        />
      </Panel>
    );
  }
  const { thresholds, setBy } = chosen;
  const asJson = JSON.stringify(changedThresholds(thresholds));
  return (
    <>
      <FilterBar>
        <Select name="subsystem" aria-label="Subsystem" defaultValue={chosen.subsystem}>
          {all.map((row) => (
            <option key={row.subsystem} value={row.subsystem}>
              {row.subsystem} ({countOf(row.postings, "posting")}
              {row.setBy && ", own thresholds"})
            </option>
          ))}
        </Select>
        <span className="text-muted">
          {setBy ? `Set by ${setBy.name} on ${formatDay(setBy.at)}.` : "It uses the defaults."}
        </span>
      </FilterBar>
      <ThresholdEditor key={`${chosen.subsystem} ${asJson}`} subsystem={chosen.subsystem} saved={thresholds} />
      {setBy && (
        <Panel
          title="For authors and CI"
          description="Save this as a file, and oopsdesk check --thresholds FILE judges as this subsystem does."
          actions={<CopyButton small text={asJson} />}
        >
          <Preformatted>{asJson}</Preformatted>
        </Panel>
      )}
    </>
  );
}
