import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { type ChartProps, chartCsv, hasValues, seriesName } from "./chart-data";
import { ChartTable } from "./chart-table";
import { Swatch } from "./textures";

type FrameProps = ChartProps & { mark: "bar" | "line"; children: ReactNode };

const FOOTER_LINK = "text-muted hover:text-ink hover:underline";

/** What every chart has: a title, units, a legend, its sample size, its rows as a table, a CSV and an empty state. */
export function ChartFrame({ mark, children, ...chart }: FrameProps): ReactNode {
  const { title, unit, description, sample, series, rows, maxRows, empty, className } = chart;
  const filled = hasValues(chart);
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
            {title} {!title.toLowerCase().includes(unit) && <span className="font-normal text-muted">({unit})</span>}
          </span>
          <span className="text-muted text-xs">
            n = {sample}
            {maxRows !== undefined && rows.length > maxRows && `; first ${maxRows} of ${rows.length} rows`}
          </span>
        </div>
        {description && <p className="mt-0.5 text-muted text-xs">{description}</p>}
      </figcaption>
      {filled ? (
        <>
          <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
            {series.map((one, position) => (
              <li key={one.key} className="flex items-center gap-1.5">
                <Swatch series={one} position={position} mark={mark} />
                {seriesName(one)}
              </li>
            ))}
          </ul>
          {children}
          <ChartFooter {...chart} />
        </>
      ) : (
        <p className="grid min-h-24 grow place-items-center rounded border border-line border-dashed p-4 text-center text-muted">
          {empty ?? "Nothing to show yet."}
        </p>
      )}
    </figure>
  );
}

function ChartFooter(chart: ChartProps): ReactNode {
  const { title, unit, category, series, rows } = chart;
  const fileName = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.csv`;
  return (
    <div className="relative mt-auto text-xs print:hidden">
      <div className="absolute top-0 right-0 flex gap-4 *:py-1">
        {chart.rowsHref && (
          <Link href={chart.rowsHref} prefetch={false} className={FOOTER_LINK}>
            All rows
          </Link>
        )}
        <a
          href={`data:text/csv;charset=utf-8,${encodeURIComponent(chartCsv(chart))}`}
          download={fileName}
          aria-label={`CSV of ${title}`}
          className={FOOTER_LINK}
        >
          CSV
        </a>
      </div>
      <ChartTable {...{ title, unit, category, series, rows }} />
    </div>
  );
}
