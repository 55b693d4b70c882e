import type { ReactNode } from "react";
import { type ChartSeries, type Tone, toneOf } from "./chart-data";

export const MARKERS: Record<Tone, string> = {
  1: "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0",
  2: "M-3 -3h6v6h-6z",
  3: "M0 -4l4 7h-8z",
  4: "M0 -4l4 4l-4 4l-4 -4z",
  5: "M0 4l4 -7h-8z",
};

/** Neighbours in a stack differ in lightness as well as in hue. */
const SHADES: Record<Tone, number> = { 1: 0.9, 2: 0.5, 3: 0.85, 4: 1, 5: 0.3 };

export function colourOf(tone: Tone): string {
  return `var(--color-chart-${tone})`;
}

export function paintOf(tone: Tone): { fill: string; fillOpacity: number; stroke: string } {
  return { fill: colourOf(tone), fillOpacity: SHADES[tone], stroke: colourOf(tone) };
}

export type Mark = "bar" | "line" | "point";

export function Swatch({ series, position, mark }: { series: ChartSeries; position: number; mark: Mark }): ReactNode {
  const tone = toneOf(series, position);
  return (
    <svg width={mark === "line" ? 18 : 12} height={12} aria-hidden="true" className="shrink-0">
      {mark === "line" && <path d="M0 6h18" stroke={colourOf(tone)} strokeWidth={2} />}
      {mark === "bar" ? (
        <rect x={0.5} y={0.5} width={11} height={11} rx={1} {...paintOf(tone)} />
      ) : (
        <path d={MARKERS[tone]} transform={`translate(${mark === "line" ? 9 : 6} 6)`} fill={colourOf(tone)} />
      )}
    </svg>
  );
}
