import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { FindingList } from "@/components/findings/finding-list";
import { FilterSelect } from "@/components/labelled-options";
import { Kbd } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { EmptyState, Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { requireAccess } from "@/lib/auth/session";
import { FINDING_CLASSES, SEVERITIES, VERDICTS } from "@/lib/cost/finding";
import { findingQuerySchema, listFindings } from "@/lib/services/findings/list-findings";
import { countOf } from "@/lib/text/count";

export const metadata: Metadata = { title: "Findings" };

const MAKERS = { true: "AI reviewers", false: "People" };
const CLASSES = { ...FINDING_CLASSES, none: "No class" };

export default async function FindingsPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const query = await readQuery(findingQuerySchema.omit({ seriesId: true }), props);
  const { items, ...paging } = await listFindings(db, query);
  return (
    <Page
      title="Findings"
      description={
        <>
          {countOf(paging.total, "finding")}, the gravest first. <Kbd>j</Kbd> opens the next one and starts its clock.
        </>
      }
      actions={<ButtonLink href={hrefWithQuery("/ai-review", { subsystem: query.subsystem })}>AI reviewers</ButtonLink>}
    >
      <FilterBar>
        <FilterSelect name="byAi" label="Made by" any="People and AI" of={MAKERS} value={query.byAi} />
        <FilterSelect name="verdict" label="Verdict" any="Any verdict" of={VERDICTS} value={query.verdict} />
        <FilterSelect name="severity" label="Severity" any="Any severity" of={SEVERITIES} value={query.severity} />
        <FilterSelect name="findingClass" label="Class" any="Any class" of={CLASSES} value={query.findingClass} />
        <Input
          name="subsystem"
          aria-label="Subsystem"
          placeholder="Subsystem"
          defaultValue={query.subsystem}
          className="w-32"
        />
        <Input
          name="reviewer"
          aria-label="Author"
          placeholder="Author"
          defaultValue={query.reviewer}
          className="w-40"
        />
      </FilterBar>
      <Panel flush>
        {items.length > 0 ? (
          <FindingList findings={items} actor={actor} showSeries />
        ) : (
          <EmptyState
            title={query.verdict === "unverified" ? "Nothing is left to check here" : "No findings match"}
            actions={<ButtonLink href="/ai-review/findings">Show all findings</ButtonLink>}
          />
        )}
        <Pagination {...paging} />
      </Panel>
    </Page>
  );
}
