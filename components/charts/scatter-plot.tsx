"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { formatTick, formatValue, type Tone } from "./chart-data";
import { decadesOf, positionOf, ticksOf } from "./log-scale";
import { LABEL_STYLE } from "./plot-parts";
import { colourOf, MARKERS } from "./tones";

export type Point = { x: number; y: number; label: string; href: string; tone: Tone; isRinged: boolean };

type Axis = { label: string; unit: string };

export type ScatterProps = {
  points: Point[];
  x: Axis;
  y: Axis;
  /** How many of the y axis' units stand level with one of the x axis'. */
  parity: number;
  /** The smallest x that the axes must reach. */
  least: number;
  /** Diagonals, each by its multiple of `parity`. */
  guides: { factor: number; label?: string }[];
  height: number;
};

const percent = (fraction: number): string => `${(fraction * 100).toFixed(2)}%`;

/** Both axes are logarithmic and span the same decades, so a ratio is a diagonal. */
export function ScatterPlot({ points, x, y, parity, least, guides, height }: ScatterProps): ReactNode {
  const router = useRouter();
  const [hovered, setHovered] = useState<Point>();
  const decades = decadesOf(
    points.flatMap((point) => [point.x, point.y / parity]),
    least,
  );
  const across = (value: number): number => positionOf(value, decades);
  const down = (value: number): number => 1 - positionOf(value / parity, decades);
  const ticks = ticksOf(decades);
  const [start, end] = [ticks[0] as number, ticks.at(-1) as number];
  const tickLabel = (tick: number, unit: string, scale = 1): string =>
    `${tick === start && start <= least ? "≤ " : ""}${formatTick(tick * scale, unit)}`;
  return (
    <div className="flex grow flex-col text-muted text-xs">
      <p>
        ↑ {y.label} ({y.unit})
      </p>
      <div className="relative mt-2.5 mr-3 mb-6 ml-11 grow" style={{ minHeight: height }}>
        <svg role="img" aria-label={`${y.label} against ${x.label}`} className="absolute size-full overflow-visible">
          {ticks.map((tick) => (
            <g key={tick} stroke="var(--color-line)">
              <line x1={percent(across(tick))} x2={percent(across(tick))} y2="100%" />
              <line y1={percent(down(tick * parity))} y2={percent(down(tick * parity))} x2="100%" />
              <g {...LABEL_STYLE} stroke="none">
                <text x={percent(across(tick))} y="100%" dy={19} textAnchor="middle">
                  {tickLabel(tick, x.unit)}
                </text>
                <text y={percent(down(tick * parity))} dx={-9} dy={4} textAnchor="end">
                  {tickLabel(tick, y.unit, parity)}
                </text>
              </g>
            </g>
          ))}
          {guides.map(({ factor, label }) => {
            const [low, high] = [Math.max(start, start / factor), Math.min(end, end / factor)];
            const [x2, y2] = [percent(across(high)), percent(down(high * factor * parity))];
            return (
              <g key={factor}>
                <line
                  x1={percent(across(low))}
                  y1={percent(down(low * factor * parity))}
                  {...{ x2, y2 }}
                  stroke="var(--color-muted)"
                  strokeDasharray={factor === 1 ? undefined : "4 3"}
                />
                <text
                  {...LABEL_STYLE}
                  x={x2}
                  y={y2}
                  dy={factor < 1 ? 16 : -4}
                  textAnchor="end"
                  stroke="var(--color-surface)"
                  strokeWidth={3}
                  paintOrder="stroke"
                >
                  {label}
                </text>
              </g>
            );
          })}
          {points.map((point) => (
            <svg
              key={point.href}
              aria-hidden="true"
              x={percent(across(point.x))}
              y={percent(down(point.y))}
              className="cursor-pointer overflow-visible"
              onPointerEnter={() => setHovered(point)}
              onPointerLeave={() => setHovered(undefined)}
              onClick={() => router.push(point.href)}
            >
              <circle r={6.5} fill="transparent" stroke={point.isRinged ? "var(--color-ink)" : "none"} />
              <path d={MARKERS[point.tone]} fill={colourOf(point.tone)} opacity={0.8} />
            </svg>
          ))}
        </svg>
        {hovered && (
          <div
            role="tooltip"
            className="pointer-events-none absolute z-10 w-max max-w-[60%] rounded-md border bg-surface px-2.5 py-2 text-ink shadow-md"
            style={{
              top: `calc(${percent(down(hovered.y))} + 10px)`,
              ...(across(hovered.x) < 0.5
                ? { left: percent(across(hovered.x)) }
                : { right: percent(1 - across(hovered.x)) }),
            }}
          >
            <p className="wrap-anywhere font-medium">{hovered.label}</p>
            <p>
              {x.label}: {formatValue(hovered.x, x.unit)} {x.unit}
            </p>
            <p>
              {y.label}: {formatValue(hovered.y, y.unit)} {y.unit}
            </p>
          </div>
        )}
      </div>
      <p className="text-right">
        {x.label} ({x.unit}) →
      </p>
    </div>
  );
}
