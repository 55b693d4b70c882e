import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import type { ChartProps, ChartRow, ChartSeries } from "@/components/charts/chart-data";
import { inHours } from "@/lib/cost/duration";
import { type Effort, SIDES, type Side, totalMinutes } from "@/lib/cost/ledger";
import { type Micros, moneyToNumber } from "@/lib/cost/money";
import { sum } from "@/lib/cost/statistics";
import type { SeriesCostView } from "@/lib/services/costs/series-cost";
import { countOf } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";

type Version = SeriesCostView["versions"][number];
type Values = ChartRow["values"];

const SHOW_HOURS_FROM_MINUTES = 180;

/** Generation has tone 2 and review tone 1 in every chart. */
const TONES = { generation: 2, review: 1 } as const;

/** A review recorded within seconds would otherwise get an axis of millionths of a day. */
const roundDays = (days: number | null): number | null => (days === null ? null : Math.round(days * 100) / 100);

/** Three views of generation against review. No chart mixes two units. */
export function CostCharts({ cost }: { cost: SeriesCostView }): ReactNode {
  const { versions, currency } = cost;
  const nameOf = (version: Version): string => {
    const same = versions.filter((other) => other.version === version.version);
    return `v${version.version}${same.length > 1 ? ` (${same.indexOf(version) + 1})` : ""}`;
  };
  const byVersion = (tab: string, valuesOf: (version: Version) => Values): ChartRow[] =>
    versions.map((version) => ({
      label: nameOf(version),
      values: valuesOf(version),
      href: `/series/${cost.id}?posting=${version.postingId}${tab && `&tab=${tab}`}`,
    }));
  const bySide = (valuesOf: (effort: Effort, side: Side) => Values): ChartRow[] =>
    versions.flatMap((version) =>
      SIDES.map((side) => ({
        label: `${nameOf(version)} ${side}`,
        values: valuesOf(version[side], side),
        href: `/series/${cost.id}?posting=${version.postingId}&tab=cost#ledger`,
      })),
    );
  const shared = { category: "Version", sample: countOf(versions.length, "version") };
  const mails = countOf(sum(versions.map((version) => version.work.mails)), "review mail");
  const isLong = SIDES.some((side) => (totalMinutes(cost[side]) ?? 0) >= SHOW_HOURS_FROM_MINUTES);
  const time = isLong ? inHours : (minutes: number | null): number | null => minutes;
  const stillWaiting = versions.at(-1)?.elapsed.stillWaiting ? ` Still waiting on ${formatDay(cost.asOf)}.` : "";

  return (
    <>
      <div className="grid @2xl:grid-cols-2 gap-3">
        <BarChart
          {...shared}
          {...usedSeries(
            SIDES.flatMap((side) => [
              { key: `${side} measured`, label: `${LABELS[side]}, measured`, tone: side === "review" ? 3 : 4 },
              { key: `${side} reported`, label: `${LABELS[side]}, reported`, tone: TONES[side] },
              { key: `${side} estimated`, label: LABELS[side], tone: TONES[side], estimated: true },
            ]),
            bySide(({ minutes }, side) =>
              Object.fromEntries(Object.entries(minutes).map(([basis, value]) => [`${side} ${basis}`, time(value)])),
            ),
          )}
          stacked
          title="Effort"
          unit={isLong ? "hours" : "minutes"}
          empty="Record a review with its minutes, or add a cost, to see effort here."
        />
        <BarChart
          {...shared}
          {...usedSeries(
            [
              { key: "spend", label: "Bills and priced tokens", tone: 3 },
              { key: "labour", label: "Logged time at the hourly rate", tone: 5 },
              { key: "estimatedMoney", label: "Time at the hourly rate", tone: 5, estimated: true },
            ],
            bySide(({ spend, labour, estimatedMoney }) => ({
              spend: amount(spend),
              labour: amount(labour),
              estimatedMoney: amount(estimatedMoney),
            })),
          )}
          stacked
          title="Money"
          unit={currency}
          description={
            cost.review.fullyPriced && cost.generation.fullyPriced ? undefined : "Leaves out what has no price."
          }
          empty="No money is known. An admin can set an hourly rate and token prices under Settings, Rates."
        />
      </div>
      <BarChart
        {...shared}
        title="Elapsed time"
        unit="days"
        description={`Measured from the mail, which cannot show how long the first version took. With no reply, the wait ends at the outcome recorded here.${stillWaiting}`}
        series={[
          { key: "turnaround", label: "Author's turnaround", tone: TONES.generation },
          { key: "waiting", label: "Waiting for review", tone: 3 },
          { key: "underReview", label: "Under review", tone: TONES.review },
        ]}
        rows={byVersion("discussion", ({ elapsed: { turnaround, waiting, underReview } }) => {
          return {
            turnaround: roundDays(turnaround),
            waiting: roundDays(waiting),
            underReview: roundDays(underReview) ?? undefined,
          };
        })}
        empty="The mail shows no elapsed time for this series."
      />
      <div className="grid @2xl:grid-cols-3 gap-3">
        <BarChart
          {...shared}
          title="Volume posted"
          unit="lines"
          series={[{ key: "lines", label: "Added or removed", tone: TONES.generation }]}
          rows={byVersion("", ({ lines }) => ({ lines }))}
        />
        <BarChart
          {...shared}
          title="Review mail"
          unit="mails"
          series={[{ key: "mails", label: "From people but the author" }]}
          rows={byVersion("discussion", ({ work }) => ({ mails: work.mails }))}
        />
        <BarChart
          {...shared}
          sample={mails}
          title="Review text"
          unit="words"
          series={[{ key: "words", label: "Written, not quoted" }]}
          rows={byVersion("discussion", ({ work }) => ({ words: work.words }))}
        />
      </div>
    </>
  );
}

const LABELS = { generation: "Generation", review: "Review" };

function amount(micros: Micros | null): number | null {
  return micros === null ? null : moneyToNumber(micros);
}

/** Keeps the legend to what is drawn. A row with none of that still says "unknown". */
function usedSeries(all: ChartSeries[], rows: ChartRow[]): Pick<ChartProps, "series" | "rows"> {
  const series = all.filter(({ key }) => rows.some((row) => typeof row.values[key] === "number"));
  const unknown = Object.fromEntries(series.map(({ key }) => [key, null]));
  const known = (row: ChartRow): Values =>
    Object.fromEntries(Object.entries(row.values).filter(([, value]) => value !== null));
  return {
    series,
    rows: rows.map((row) => ({ ...row, values: Object.keys(known(row)).length > 0 ? known(row) : unknown })),
  };
}
