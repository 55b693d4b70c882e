import { DAY_MS } from "@/lib/text/dates";

export type TimeAxis = {
  /** From 0 to 100. */
  positionOf: (date: Date) => number;
  ticks: Date[];
  /** Where a long, empty stretch is left out. */
  gap: { position: number; days: number } | null;
};

const MARGIN = 3;
const GAP_WIDTH = 22;

/** A cause often lies years before the first crash. Drawn to scale, that would squeeze all the rest into a corner. */
export function timeAxis(dates: Date[]): TimeAxis {
  const times = [...new Set(dates.map(Number))].sort((a, b) => a - b);
  const [first = 0, last = first] = [times[0], times.at(-1)];
  const steps = times.slice(1).map((time, index) => ({ from: times[index] as number, to: time }));
  const widest = steps.reduce((found, step) => (step.to - step.from > found.to - found.from ? step : found), {
    from: first,
    to: first,
  });
  const skipped = widest.to - widest.from;
  const drawn = last - first - skipped;
  const hasGap = drawn > 0 && skipped > 3 * drawn && skipped > 60 * DAY_MS;
  const width = 100 - 2 * MARGIN;

  const positionOf = (date: Date): number => {
    if (last === first) return 50;
    if (!hasGap) return MARGIN + (width * (+date - first)) / (last - first);
    const isAfterGap = +date >= widest.to;
    const elapsed = +date - first - (isAfterGap ? skipped : 0);
    return MARGIN + (isAfterGap ? GAP_WIDTH : 0) + ((width - GAP_WIDTH) * elapsed) / drawn;
  };
  const middle = hasGap ? (widest.to < last ? widest.to : widest.from) : (first + last) / 2;
  const ticks = last - first < 2 * DAY_MS ? [first] : [first, middle, last];
  return {
    positionOf,
    ticks: [...new Set(ticks)].map((time) => new Date(time)),
    gap: hasGap
      ? { position: positionOf(new Date(widest.from)) + GAP_WIDTH / 2, days: Math.round(skipped / DAY_MS) }
      : null,
  };
}
