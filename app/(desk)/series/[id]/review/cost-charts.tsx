import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import { Link } from "@/components/ui/link";
import { Panel } from "@/components/ui/page";
import { Table, Td, Th } from "@/components/ui/table";
import { formatDays } from "@/lib/cost/duration";
import { daysInReview } from "@/lib/cost/elapsed";
import { type Effort, formatEffort, totalMinutes, totalMoney } from "@/lib/cost/ledger";
import { formatEstimatedMoney, formatMoney } from "@/lib/cost/money";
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

export function formatWorth(effort: Effort, currency: string): string | null {
  const money = totalMoney(effort);
  return money === null ? null : (effort.estimatedMoney === null ? formatMoney : formatEstimatedMoney)(money, currency);
}

/** A column that is unknown for every version is left out. */
export function VersionTable({ cost }: { cost: SeriesCostView }): ReactNode {
  const time = (effort: Effort): string | null => (totalMinutes(effort) === null ? null : formatEffort(effort));
  const days = (value: number | null): string | null => (value === null ? null : formatDays(value));
  const all: [string, (version: Version) => string | null][] = [
    ["Lines", ({ lines }) => formatCount(lines)],
    ["Writing", ({ generation }) => time(generation)],
    ["Writing, money", ({ generation }) => formatWorth(generation, cost.currency)],
    ["Turnaround", ({ elapsed }) => days(elapsed.turnaround)],
    [
      "Waiting",
      ({ elapsed }) =>
        elapsed.waiting === null ? null : `${days(elapsed.waiting)}${elapsed.stillWaiting ? " so far" : ""}`,
    ],
    ["Under review", ({ elapsed }) => days(elapsed.underReview)],
    ["Review mails", ({ work }) => formatCount(work.mails)],
    ["Words", ({ work }) => formatCount(work.words)],
    ["Review", ({ review }) => time(review)],
    ["Review, money", ({ review }) => formatWorth(review, cost.currency)],
  ];
  const columns = all.filter(([, read]) => cost.versions.some((version) => read(version) !== null));
  const head = ["Version", ...columns.map(([label]) => label)].map((label, index) => (
    <Th key={label} numeric={index > 0}>
      {label}
    </Th>
  ));
  return (
    <Panel flush>
      <Table label="Cost by version" head={head}>
        {cost.versions.map((version) => (
          <tr key={version.postingId}>
            <Td>
              <Link className="link whitespace-nowrap" href={hrefOf(cost, version)}>
                {nameOf(cost, version)}
              </Link>
            </Td>
            {columns.map(([label, read]) => (
              <Td key={label} numeric>
                {read(version)}
              </Td>
            ))}
          </tr>
        ))}
      </Table>
    </Panel>
  );
}
