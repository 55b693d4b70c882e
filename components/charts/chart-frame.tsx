import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { type ChartProps, type ChartSeries, chartCsv, hasValues, seriesName } from "./chart-data";
import { ChartTable } from "./chart-table";
import { type Mark, Swatch } from "./tones";

const FOOTER_LINK = "text-muted hover:text-ink hover:underline";

type Heading = Pick<ChartProps, "title" | "sample" | "description" | "className"> & { unit?: string };

/** A chart with no data takes one line, which says how to get some. */
export function NoData({ title, empty }: Pick<ChartProps, "title" | "empty">): ReactNode {
  return (
    <p className="col-span-full text-muted">
      <span className="font-medium text-ink">{title}:</span> {empty ?? "Nothing to show yet."}
    </p>
  );
}

export function Figure({
  title,
  unit,
  sample,
  description,
  className,
  children,
}: Heading & { children: ReactNode }): ReactNode {
  return (
    <figure
      aria-label={title}
      className={clsx(
        "flex min-w-0 break-inside-avoid flex-col gap-2 rounded-lg border border-line bg-surface p-3",
        className,
      )}
    >
      <figcaption>
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          <span className="font-medium text-ink">
            {title}{" "}
            {unit && !title.toLowerCase().includes(unit) && <span className="font-normal text-muted">({unit})</span>}
          </span>
          <span className="text-muted text-xs">n = {sample}</span>
        </div>
        {description && <p className="mt-0.5 text-muted text-xs">{description}</p>}
      </figcaption>
      {children}
    </figure>
  );
}

export function Legend({
  series,
  mark,
  children,
}: {
  series: ChartSeries[];
  mark: Mark;
  children?: ReactNode;
}): ReactNode {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-3 gap-y-1 text-xs">
      {series.map((one, position) => (
        <li key={one.key} className="flex items-center gap-1.5">
          <Swatch series={one} position={position} mark={mark} />
          {seriesName(one)}
        </li>
      ))}
      {children}
    </ul>
  );
}

type FooterProps = Pick<ChartProps, "title" | "rowsHref"> & { csvHref: string; children: ReactNode };

export function ChartFooter({ title, rowsHref, csvHref, children }: FooterProps): ReactNode {
  return (
    <div className="relative mt-auto min-h-6 text-xs print:hidden">
      <div className="absolute top-0 right-0 flex gap-4 *:py-1">
        {rowsHref && (
          <Link href={rowsHref} className={FOOTER_LINK}>
            All rows
          </Link>
        )}
        <a
          href={csvHref}
          download={`${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.csv`}
          aria-label={`CSV of ${title}`}
          className={FOOTER_LINK}
        >
          CSV
        </a>
      </div>
      {children}
    </div>
  );
}

/** What every chart of rows has: a title, units, a legend, its sample size, its rows as a table, and a CSV. */
export function ChartFrame({ mark, children, ...chart }: ChartProps & { mark: Mark; children: ReactNode }): ReactNode {
  const { title, unit, category, series, rows, maxRows } = chart;
  if (!hasValues(chart)) return <NoData {...chart} />;
  const cut = maxRows !== undefined && rows.length > maxRows ? `; first ${maxRows} of ${rows.length} rows` : "";
  return (
    <Figure {...chart} sample={chart.sample + cut}>
      <Legend series={series.filter((one) => !one.unit)} mark={mark} />
      {children}
      <ChartFooter {...chart} csvHref={`data:text/csv;charset=utf-8,${encodeURIComponent(chartCsv(chart))}`}>
        <ChartTable {...{ title, unit, category, series, rows }} />
      </ChartFooter>
    </Figure>
  );
}
