import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { type ChartData, type ChartProps, chartCsv, formatValue, hasValues, seriesName } from "./chart-data";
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
            {title} <span className="font-normal text-muted">({unit})</span>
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
  const fileName = `${chart.title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.csv`;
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
          aria-label={`CSV of ${chart.title}`}
          className={FOOTER_LINK}
        >
          CSV
        </a>
      </div>
      <details>
        <summary className={clsx(FOOTER_LINK, "w-fit cursor-pointer py-1")}>Table</summary>
        <ChartTable {...chart} />
      </details>
    </div>
  );
}

function ChartTable({ category, series, rows, unit }: ChartData): ReactNode {
  const counted = rows.some((row) => row.count !== undefined);
  return (
    <div className="max-h-72 overflow-auto">
      <table className="w-full text-right tabular-nums [&_td]:pl-3 [&_th]:py-1">
        <thead className="text-muted [&_th]:font-normal [&_th+th]:pl-3">
          <tr>
            <th className="text-left">{category}</th>
            {series.map((one) => (
              <th key={one.key}>{seriesName(one)}</th>
            ))}
            {counted && <th>n</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} className="border-line border-t">
              <th scope="row" className="text-left font-normal">
                {row.href ? (
                  <Link href={row.href} prefetch={false} className="text-accent hover:underline">
                    {row.label}
                  </Link>
                ) : (
                  row.label
                )}
              </th>
              {series.map(({ key }) => (
                <td key={key}>{formatValue(row.values[key], unit)}</td>
              ))}
              {counted && <td>{row.count}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
