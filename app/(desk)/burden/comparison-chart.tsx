import type { ReactNode } from "react";
import { ChartFooter, Figure, Legend, NoData } from "@/components/charts/chart-frame";
import { hrefWithQuery } from "@/components/charts/rows-href";
import { ScatterPlot, type ScatterProps } from "@/components/charts/scatter-plot";
import { Link } from "@/components/ui/link";
import { apiAddress } from "@/lib/api/address";
import type { ComparisonName } from "@/lib/cost/burden";
import { countOf, formatCount } from "@/lib/text/count";
import { type BurdenView, FATE_SERIES, rowsHref } from "./view";

type Look = Pick<ScatterProps, "x" | "y" | "least" | "guides" | "parity"> & {
  tab: string;
  reading: string;
  empty: string;
  scale?: number;
};

const TITLE = "Generation against review";
const RATIOS = {
  parity: 1,
  guides: [
    { factor: 1, label: "1 : 1" },
    { factor: 10, label: "1 : 10" },
  ],
};

function looks(currency: string): Record<ComparisonName, Look> {
  return {
    days: {
      ...RATIOS,
      tab: "Days",
      x: { label: "The author's turnaround between versions", unit: "days" },
      y: { label: "In review", unit: "days" },
      least: 0.1,
      reading: "Above the solid line, review took longer than rework.",
      empty: "This needs a series with a second version.",
    },
    lines: {
      tab: "Lines",
      x: { label: "Changed, over all versions", unit: "lines" },
      y: { label: "Review", unit: "hours" },
      scale: 1 / 60,
      least: 1,
      parity: 0.01,
      guides: [{ factor: 1 }, { factor: 10 }],
      reading: "The solid line is 100 lines an hour, and the dashed one 10.",
      empty: "This needs a series that a reviewer has answered.",
    },
    minutes: {
      ...RATIOS,
      tab: "Minutes",
      x: { label: "Writing", unit: "minutes" },
      y: { label: "Review", unit: "minutes" },
      least: 1,
      reading: "Above the solid line, reviewing it took longer than writing it.",
      empty: "Add what writing a series took on its Cost tab.",
    },
    money: {
      ...RATIOS,
      tab: "Money",
      x: { label: "Generation", unit: currency },
      y: { label: "Review", unit: currency },
      least: 0.01,
      reading: "Above the solid line, reviewing it cost more than writing it.",
      empty: "Add what writing a series took on its Cost tab, and rates under Settings.",
    },
  };
}

/** One mark a series. */
export function ComparisonChart({
  view,
  path,
  height = 300,
}: {
  view: BurdenView;
  path: string;
  height?: number;
}): ReactNode {
  const {
    query,
    filter,
    report,
    comparison: { name, counts, series },
  } = view;
  const all = looks(report.currency);
  const { tab: _, reading, empty, scale = 1, ...axes } = all[name];
  if (series.length === 0) return <NoData title={TITLE} empty={empty} />;
  const points = series
    .toSorted((a, b) => +a.aiDisclosed - +b.aiDisclosed)
    .map(({ id, title, fate, aiDisclosed, generation, review }) => ({
      ...{
        x: +generation.toPrecision(3),
        y: +(review * scale).toPrecision(3),
        label: title,
        href: `/series/${id}?tab=cost`,
      },
      tone: FATE_SERIES.find(({ key }) => key === fate)?.tone ?? 5,
      isRinged: aiDisclosed,
    }));
  const drawn = series.length < counts[name] ? `; the latest ${formatCount(series.length)} drawn` : "";
  return (
    <Figure
      title={TITLE}
      sample={countOf(counts[name], "series", "series") + drawn}
      description={`One mark a series. ${reading}`}
    >
      <Legend series={FATE_SERIES.filter(({ key }) => series.some(({ fate }) => fate === key))} mark="point">
        {series.some(({ aiDisclosed }) => aiDisclosed) && (
          <li className="flex items-center gap-1.5">
            <span className="size-3 rounded-full border border-ink" /> AI use disclosed
          </li>
        )}
      </Legend>
      <ScatterPlot {...axes} points={points} height={height} />
      <ChartFooter
        title={TITLE}
        rowsHref={rowsHref(filter, { compare: name })}
        csvHref={rowsHref(filter, { compare: name }, apiAddress("GET /burden/series.csv", {}))}
      >
        <nav aria-label="Compare by" className="flex w-fit gap-1">
          {(Object.keys(all) as ComparisonName[]).map(
            (compare) =>
              counts[compare] > 0 && (
                <Link
                  key={compare}
                  href={hrefWithQuery(path, { ...query, compare })}
                  scroll={false}
                  aria-current={compare === name || undefined}
                  className="rounded px-2 py-1 text-muted hover:text-ink aria-[current]:bg-accent-soft aria-[current]:font-medium aria-[current]:text-accent"
                >
                  {all[compare].tab}
                </Link>
              ),
          )}
        </nav>
      </ChartFooter>
    </Figure>
  );
}
