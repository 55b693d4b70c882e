import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { type TimeAxis, timeAxis } from "@/lib/lineage/time-axis";
import { countOf } from "@/lib/text/count";
import { formatDay } from "@/lib/text/dates";
import type { Lane, Mark, MarkKind } from "./lanes";

/** Each kind has its own shape as well as its colour. */
const SHAPES: Record<MarkKind, { name: string; look: string }> = {
  cause: { name: "Cause", look: "size-2.5 rotate-45 bg-bad" },
  reveal: { name: "Revealed", look: "size-2.5 rotate-45 border-2 border-warn bg-surface" },
  report: { name: "Reports", look: "h-3.5 w-1 rounded-full bg-accent" },
  merge: { name: "Merged", look: "size-3 rounded-full border-2 border-accent bg-surface" },
  version: {
    name: "Candidate version",
    look: "min-h-3 min-w-3 rounded border border-muted bg-raised px-0.5 font-medium text-[10px] leading-3.5",
  },
  fix: { name: "Fix", look: "size-3 rounded-full bg-good" },
  recurrence: { name: "Came back", look: "size-3 bg-warn [clip-path:polygon(50%_0,100%_100%,0_100%)]" },
};

/** About the width of "v10", in percent of the axis. */
const LABEL_WIDTH = 7;

const COLUMNS = "grid items-center gap-x-4 px-3 md:grid-cols-[minmax(0,5fr)_minmax(0,4fr)]";

/** Addresses from imported data are followed only when they are http or https. */
function SourceLink({
  href,
  ...props
}: { href: string | null } & Omit<ComponentProps<"a">, "href" | "ref">): ReactNode {
  // Not next/link: a busy bug has about eighty marks, and each would be a component to render and hydrate.
  if (href && /^\/(?:clusters|series)\//.test(href)) return <a href={href} {...props} />;
  if (href && /^https?:\/\//i.test(href)) return <a href={href} target="_blank" rel="noreferrer" {...props} />;
  return <span {...props} />;
}

function Marker({ mark, axis }: { mark: Mark; axis: TimeAxis }): ReactNode {
  const label = `${mark.label}, ${formatDay(mark.at)}`;
  return (
    <SourceLink
      href={mark.href}
      title={label}
      style={{ left: `${axis.positionOf(mark.at)}%` }}
      className="absolute top-1/2 -translate-1/2 p-1 hover:z-10 hover:scale-125"
    >
      <span role="img" aria-label={label} className={clsx("block", SHAPES[mark.kind].look)}>
        {mark.text}
      </span>
    </SourceLink>
  );
}

function Track({ marks, axis }: { marks: Mark[]; axis: TimeAxis }): ReactNode {
  const positions = marks.map((mark) => axis.positionOf(mark.at));
  const isCrowded = (index: number): boolean =>
    (positions[index + 1] ?? Infinity) - (positions[index] ?? 0) < LABEL_WIDTH;
  const [from, to] = [Math.min(...positions), Math.max(...positions)];
  return (
    <div className="relative min-h-7 self-stretch">
      <div className="absolute inset-x-0 top-1/2 border-t" />
      {axis.gap && (
        <div
          style={{ left: `${axis.gap.position}%` }}
          className="absolute inset-y-0 w-2 -translate-x-1/2 border-muted/50 border-x border-dashed bg-surface"
        />
      )}
      {marks.length > 1 && (
        <div
          style={{ left: `${from}%`, width: `${to - from}%` }}
          className="absolute top-1/2 h-0.5 -translate-y-1/2 bg-muted/60"
        />
      )}
      {marks.map((mark, index) => (
        <Marker key={index} mark={isCrowded(index) ? { ...mark, text: undefined } : mark} axis={axis} />
      ))}
    </div>
  );
}

function Axis({ axis }: { axis: TimeAxis }): ReactNode {
  return (
    <div className="relative h-5 text-[11px] text-muted tabular-nums">
      {axis.ticks.map((tick) => {
        const position = axis.positionOf(tick);
        const anchor = position < 10 ? "left-0" : position > 90 ? "right-0" : "-translate-x-1/2";
        return (
          <span
            key={+tick}
            style={position < 10 || position > 90 ? undefined : { left: `${position}%` }}
            className={`absolute whitespace-nowrap ${anchor}`}
          >
            {formatDay(tick)}
          </span>
        );
      })}
    </div>
  );
}

export function Timeline({ lanes }: { lanes: Lane[] }): ReactNode {
  const marks = lanes.flatMap((lane) => lane.marks);
  const axis = timeAxis(marks.map((mark) => mark.at));
  const kinds = Object.entries(SHAPES).filter(([kind]) => marks.some((mark) => mark.kind === kind));
  return (
    <>
      <ol aria-label="Timeline" className="py-1.5">
        {lanes.map((lane, index) => (
          <li key={index} className={clsx(COLUMNS, "hover:bg-raised/60")}>
            <div className="grid grid-cols-[4.5rem_minmax(0,1fr)] gap-x-2 py-1">
              <span className="pt-px text-muted text-xs">{lane.kind}</span>
              <SourceLink href={lane.href} title={lane.title} className="truncate font-medium [a&]:hover:text-accent">
                {lane.title}
              </SourceLink>
              <p
                className={clsx(
                  "wrap-anywhere col-start-2 text-xs",
                  lane.isAlarming ? "font-medium text-bad" : "text-muted",
                )}
              >
                {lane.note}
              </p>
            </div>
            <Track marks={lane.marks} axis={axis} />
          </li>
        ))}
      </ol>
      {marks.length > 0 && (
        <div className={clsx(COLUMNS, "items-start pb-2")}>
          <ul aria-label="Legend" className="flex flex-wrap gap-x-3 gap-y-1 text-muted text-xs max-md:order-last">
            {kinds.map(([kind, { name, look }]) => (
              <li key={kind} className="flex items-center gap-1.5">
                <span className={look} /> {name}
              </li>
            ))}
            {axis.gap && <li>¦¦ {countOf(axis.gap.days, "day")} left out</li>}
          </ul>
          <Axis axis={axis} />
        </div>
      )}
    </>
  );
}
