"use client";

import { type ReactNode, useState } from "react";
import { Link } from "@/components/ui/link";
import { type ChartData, formatValue, seriesName } from "./chart-data";

function Rows({ category, series, rows, unit }: ChartData): ReactNode {
  const counted = rows.some((row) => row.count !== undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div tabIndex={0} className="max-h-72 overflow-auto">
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
                  <Link href={row.href} className="text-accent hover:underline">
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

/** Built when it is opened: a dozen folded tables would be most of a page's HTML. */
export function ChartTable(chart: ChartData): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="w-fit cursor-pointer py-1 text-muted hover:text-ink hover:underline">Table</summary>
      {isOpen && <Rows {...chart} />}
    </details>
  );
}
