import { type ReactNode, useId } from "react";
import { type ChartSeries, type Tone, toneOf } from "./chart-data";

export const MARKERS: Record<Tone, string> = {
  1: "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0 -6 0",
  2: "M-3 -3h6v6h-6z",
  3: "M0 -4l4 7h-8z",
  4: "M0 -4l4 4l-4 4l-4 -4z",
  5: "M0 4l4 -7h-8z",
};

/** Tone 1 is solid and tone 2 a plain tint. Diagonal lines are kept for estimates. */
const TEXTURES: Record<Tone, string> = { 1: "", 2: "", 3: "M2.5 2.5h1v1h-1z", 4: "M0 3h6", 5: "M0 3h6M3 0v6" };

export function colourOf(tone: Tone): string {
  return `var(--color-chart-${tone})`;
}

export function Texture({ id, tone, estimated }: { id: string; tone: Tone; estimated?: boolean }): ReactNode {
  const colour = colourOf(tone);
  const turn = estimated ? `rotate(${tone % 2 ? -45 : 45})` : undefined;
  return (
    <pattern id={id} width={6} height={6} patternUnits="userSpaceOnUse" patternTransform={turn}>
      <rect width={6} height={6} fill={colour} opacity={estimated ? 0.1 : tone === 1 ? 1 : 0.35} />
      <path d={estimated ? "M0 3h6" : TEXTURES[tone]} stroke={colour} strokeWidth={estimated ? 2 : 1} />
    </pattern>
  );
}

type SwatchProps = { series: ChartSeries; position: number; mark: "bar" | "line" };

export function Swatch({ series, position, mark }: SwatchProps): ReactNode {
  const id = useId();
  const tone = toneOf(series, position);
  return (
    <svg width={18} height={12} aria-hidden="true" className="shrink-0">
      {mark === "line" ? (
        <>
          <path d="M0 6h18" stroke={colourOf(tone)} strokeWidth={2} strokeDasharray={series.estimated ? "4 3" : ""} />
          <path d={MARKERS[tone]} transform="translate(9 6)" fill={colourOf(tone)} />
        </>
      ) : (
        <>
          <Texture id={id} tone={tone} estimated={series.estimated} />
          <rect x={0.5} y={0.5} width={17} height={11} rx={1} fill={`url(#${id})`} stroke={colourOf(tone)} />
        </>
      )}
    </svg>
  );
}
