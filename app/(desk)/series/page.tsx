import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type RouteProps, readQuery } from "@/app/page-input";
import { InvolvementFilters } from "@/components/activity/team";
import { FilterSelect } from "@/components/labelled-options";
import { ButtonLink } from "@/components/ui/button";
import { Checkbox, Input } from "@/components/ui/field";
import { FilterBar } from "@/components/ui/filter-bar";
import { EmptyState, Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { requireAccess } from "@/lib/auth/session";
import { unique } from "@/lib/collections";
import { FATES } from "@/lib/fates/fate";
import { POSTING_KINDS } from "@/lib/fates/series-fate";
import { SERIES_STATES } from "@/lib/series/state";
import { can } from "@/lib/services/actor";
import { listSeries, type SeriesQuery, seriesQuerySchema, seriesSubsystems } from "@/lib/services/series/list-series";
import { countOf } from "@/lib/text/count";
import { SeriesTable } from "./series-table";

export const metadata: Metadata = { title: "Series" };

const STATES = { waiting: "Waiting for a reviewer", stale: "Stale", ...SERIES_STATES };

function Filters({ query, subsystems }: { query: SeriesQuery; subsystems: string[] }): ReactNode {
  const chosen = query.subsystem?.join(",") ?? "";
  const names = unique([...subsystems, chosen]).filter(Boolean);
  return (
    <FilterBar>
      <Input
        type="search"
        name="q"
        aria-label="Search series"
        placeholder="Title, author, Message-ID or commit"
        defaultValue={query.q}
        className="w-72 max-w-full"
      />
      <FilterSelect name="state" label="State" any="Any state" of={STATES} value={query.state} />
      <FilterSelect name="fate" label="Fate" any="Any fate" of={FATES} value={query.fate} />
      <FilterSelect name="kind" label="Kind" any="Any kind" of={POSTING_KINDS} value={query.kind} />
      <FilterSelect name="subsystem" label="Subsystem" any="Any subsystem" of={names} value={chosen} />
      <Checkbox name="candidate" label="Candidate fixes" defaultChecked={query.candidate} />
      <Checkbox name="aiDisclosed" label="AI use disclosed" defaultChecked={query.aiDisclosed} />
      <InvolvementFilters assignee={query.assignee} watcher={query.watcher} />
    </FilterBar>
  );
}

export default async function SeriesListPage(props: RouteProps): Promise<ReactNode> {
  const { db, actor } = await requireAccess("viewer");
  const query = await readQuery(seriesQuerySchema, props);
  const [page, subsystems] = await Promise.all([listSeries(db, query), seriesSubsystems(db)]);
  if (page.total === 0 && (await listSeries(db, { perPage: 1 })).total === 0) {
    return (
      <Page title="Series">
        <Panel>
          <EmptyState
            title="No patch series yet"
            description="Import a mailbox, git format-patch output or Patchwork's JSON, or attach a patch on a cluster's page."
            actions={
              can(actor, "maintainer") && (
                <ButtonLink variant="primary" href="/import">
                  Import mail
                </ButtonLink>
              )
            }
          />
        </Panel>
      </Page>
    );
  }
  return (
    <Page title="Series" description={countOf(page.total, "series", "series")}>
      <Filters query={query} subsystems={subsystems.map(({ name }) => name)} />
      <Panel flush>
        {page.items.length > 0 ? (
          <SeriesTable
            canDecide={can(actor, "maintainer")}
            items={page.items}
            sorting={{ sort: query.sort, order: query.order }}
          />
        ) : (
          <EmptyState title="No series matches" actions={<ButtonLink href="/series">Clear the filters</ButtonLink>} />
        )}
        <Pagination page={page.page} perPage={page.perPage} total={page.total} />
      </Panel>
    </Page>
  );
}
