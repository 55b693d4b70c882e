import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import { type Column, column, DataTable, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { formatDays } from "@/lib/cost/duration";
import { daysInReview } from "@/lib/cost/elapsed";
import { type Effort, formatEffort, formatWorth, totalMinutes } from "@/lib/cost/ledger";
import type { SeriesCostView } from "@/lib/services/costs/series-cost";
import { countOf, formatCount } from "@/lib/text/count";

type Version = SeriesCostView["versions"][number];

/** More pairs of bars than this would fill the screen. */
const MOST_FLAT_VERSIONS = 5;

function nameOf({ versions }: SeriesCostView, version: Version): string {
  const same = versions.filter((other) => other.version === version.version);
  return `v${version.version}${same.length > 1 ? ` (${same.indexOf(version) + 1})` : ""}`;
}

const hrefOf = ({ id }: SeriesCostView, { postingId }: Version): string =>
  `/series/${id}?posting=${postingId}&tab=discussion`;

/** A review recorded within seconds would otherwise get an axis of millionths of a day. */
const roundDays = (days: number | null): number | null => (days === null ? null : Math.round(days * 100) / 100);

/** Generation against review for each version: in minutes where writing is known, else in the days that mail shows. */
export function CostChart({ cost }: { cost: SeriesCostView }): ReactNode {
  const inMinutes = totalMinutes(cost.generation) !== null;
  const labels = inMinutes ? ["Writing", "Review"] : ["The author's turnaround", "In review"];
  return (
    <BarChart
      title="Generation against review"
      unit={inMinutes ? "minutes" : "days"}
      category="Version"
      upright={cost.versions.length > MOST_FLAT_VERSIONS}
      sample={countOf(cost.versions.length, "version")}
      description={
        inMinutes ? undefined : "From the mail, which cannot show how long the first version took. Add that below."
      }
      series={[
        { key: "generation", label: labels[0] as string, tone: 2 },
        { key: "review", label: labels[1] as string, tone: 1 },
      ]}
      rows={cost.versions.map((version) => ({
        label: nameOf(cost, version),
        href: hrefOf(cost, version),
        values: inMinutes
          ? { generation: totalMinutes(version.generation), review: totalMinutes(version.review) }
          : { generation: roundDays(version.elapsed.turnaround), review: roundDays(daysInReview(version.elapsed)) },
      }))}
      empty="Record a review with its minutes, or add a cost."
    />
  );
}

/** A column that is unknown for every version is left out. */
export function VersionTable({ cost }: { cost: SeriesCostView }): ReactNode {
  const time = (effort: Effort): string | null => (totalMinutes(effort) === null ? null : formatEffort(effort));
  const days = (value: number | null): string | null => (value === null ? null : formatDays(value));
  const all: Column<Version>[] = [
    column("Version", (version) => (
      <Link className="link whitespace-nowrap" href={hrefOf(cost, version)}>
        {nameOf(cost, version)}
      </Link>
    )),
    numeric("Lines", ({ lines }) => formatCount(lines)),
    numeric("Writing", ({ generation }) => time(generation)),
    numeric("Writing, money", ({ generation }) => formatWorth(generation, cost.currency)),
    numeric("Turnaround", ({ elapsed }) => days(elapsed.turnaround)),
    numeric("Waiting", ({ elapsed }) =>
      elapsed.waiting === null ? null : `${days(elapsed.waiting)}${elapsed.stillWaiting ? " so far" : ""}`,
    ),
    numeric("Under review", ({ elapsed }) => days(elapsed.underReview)),
    numeric("Review mails", ({ work }) => formatCount(work.mails)),
    numeric("Words", ({ work }) => formatCount(work.words)),
    numeric("Review", ({ review }) => time(review)),
    numeric("Review, money", ({ review }) => formatWorth(review, cost.currency)),
  ];
  const columns = all.filter(({ cell }) => cost.versions.some((version) => cell(version) !== null));
  return (
    <Panel flush>
      <DataTable label="Cost by version" rows={cost.versions} rowKey="postingId" columns={columns} />
    </Panel>
  );
}
