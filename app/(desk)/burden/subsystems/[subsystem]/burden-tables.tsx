import type { ReactNode } from "react";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { Table, Td, Th } from "@/components/ui/table";
import { TopRows } from "@/components/ui/top-rows";
import type { Burden } from "@/lib/cost/burden";
import { formatDays, formatHours, formatMinutes } from "@/lib/cost/duration";
import { totalMinutes } from "@/lib/cost/ledger";
import { formatShare, type Spread, share } from "@/lib/cost/statistics";
import { formatCount } from "@/lib/text/count";
import { type BurdenView, rowsHref, subsystemHref } from "../../view";

type Figure = [label: string, read: (burden: Burden) => ReactNode];

function withSample(figure: string, count: number): ReactNode {
  if (count === 0) return <span className="text-muted">none</span>;
  return (
    <>
      {figure} <span className="inline-block min-w-11 text-left text-muted text-xs">n={formatCount(count)}</span>
    </>
  );
}

const medianDays = ({ median, count }: Spread): ReactNode => withSample(formatDays(median), count);

const medianMinutes = ({ median, count }: Spread): ReactNode => withSample(formatMinutes(median), count);

const SERIES: Figure = ["Series", (burden) => formatCount(burden.series)];
const PER_SERIES: Figure = ["Review per series", (burden) => medianMinutes(burden.minutesPerSeries)];
const NEVER_MERGED: Figure = ["Time on work not merged", (burden) => formatShare(burden.neverMergedShare)];
const FIRST_REVIEW: Figure = ["To first review", (burden) => medianDays(burden.daysToFirstReview)];

const BY_SUBSYSTEM: Figure[] = [
  SERIES,
  ["Review time", (burden) => formatHours(totalMinutes(burden.review))],
  PER_SERIES,
  NEVER_MERGED,
  FIRST_REVIEW,
  ["Queue age", (burden) => medianDays(burden.queueAge)],
  [
    "Busiest reviewer",
    (burden) => withSample(formatShare(burden.concentration.busiestShare), burden.concentration.reviewers),
  ],
];

const BY_DISCLOSURE: Figure[] = [
  SERIES,
  ["Merged", (burden) => withSample(formatShare(share(burden.mergedSeries, burden.series)), burden.series)],
  PER_SERIES,
  ["Review per 100 lines", (burden) => medianMinutes(burden.minutesPerHundredLines)],
  NEVER_MERGED,
  FIRST_REVIEW,
  ["Versions per series", ({ versionsPerSeries: { median, count } }) => withSample(String(median), count)],
];

export function SubsystemTable({
  view: { report, query },
  name,
  allRows,
}: {
  view: BurdenView;
  name: string;
  allRows: boolean;
}): ReactNode {
  const cells = (burden: Burden): ReactNode =>
    BY_SUBSYSTEM.map(([label, read]) => (
      <Td key={label} numeric>
        {read(burden)}
      </Td>
    ));
  const head = ["Subsystem", ...BY_SUBSYSTEM.map(([label]) => label)].map((label, index) => (
    <Th key={label} numeric={index > 0}>
      {label}
    </Th>
  ));
  return (
    <Panel
      title="By subsystem"
      description="The times add up to the total, though a series may be in several. Figures with a sample size are medians, or shares of review time."
      flush
    >
      <TopRows
        rows={report.subsystems}
        allRows={allRows}
        path={`/burden/subsystems/${encodeURIComponent(name)}`}
        query={query}
      >
        {(shown) => (
          <Table label="Burden by subsystem" head={head}>
            <tr className="font-medium">
              <Td className="whitespace-nowrap">All, each series once</Td>
              {cells(report.total)}
            </tr>
            {shown.map((burden) => (
              <tr key={burden.subsystem}>
                <Td>
                  <Link href={subsystemHref(burden.subsystem, query)} className="link">
                    {burden.subsystem}
                  </Link>
                </Td>
                {cells(burden)}
              </tr>
            ))}
          </Table>
        )}
      </TopRows>
    </Panel>
  );
}

export function DisclosureTable({ view: { report, filter } }: { view: BurdenView }): ReactNode {
  const groups = [
    { label: "Disclosed AI", aiDisclosed: true, burden: report.disclosed },
    { label: "Undisclosed", aiDisclosed: false, burden: report.undisclosed },
  ];
  const columns: Columns<Figure> = [
    column("Median or share", ([name]) => name),
    ...groups.map(({ label, aiDisclosed, burden }) => {
      const heading = (
        <Link href={rowsHref(filter, { aiDisclosed })} className="link">
          {label}
        </Link>
      );
      return numeric({ heading }, ([, read]: Figure) => read(burden));
    }),
  ];
  return (
    <Panel
      title="Disclosed AI against undisclosed"
      description="Undisclosed means no tag, not written by hand. The groups differ in size and subject, so a gap shows no cause."
      flush
    >
      <DataTable label="Burden by disclosure" rows={BY_DISCLOSURE} rowKey={0} columns={columns} />
    </Panel>
  );
}
