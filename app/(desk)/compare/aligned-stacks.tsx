import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { AlignedFrame, AlignedRow, AlignedStacks } from "@/lib/suggestions/align";
import { countOf } from "@/lib/text/count";

const SHOWN_ROWS = { crash: 18, other: 8 };
/** Folding away fewer rows than this saves nothing. */
const WORTH_FOLDING = 3;

function FrameCell({ frame }: { frame: AlignedFrame | null }): ReactNode {
  if (!frame) return <td />;
  return (
    <td className={clsx("px-3 py-px align-top", frame.rare && "bg-accent-soft", frame.noise && "text-muted italic")}>
      <div className="flex items-baseline justify-between gap-x-3">
        <span className="wrap-anywhere md:shrink-0 md:basis-auto md:max-w-full">
          <span className={frame.blamed ? "font-bold" : undefined}>{frame.function}</span>
          {frame.rare && (
            <span role="img" aria-label="rare and shared" className="text-accent">
              {" ★"}
            </span>
          )}
          {frame.inline && <span className="text-muted max-md:hidden"> [inline]</span>}{" "}
          {frame.blamed && <Badge tone="accent">blamed</Badge>}
        </span>
        {frame.file && (
          <span className="truncate text-muted max-md:hidden" title={`${frame.file}:${frame.line ?? ""}`}>
            {frame.file}
            {frame.line && `:${frame.line}`}
          </span>
        )}
      </div>
    </td>
  );
}

function Rows({ label, rows }: { label: string; rows: AlignedRow[] }): ReactNode {
  return (
    <table aria-label={label} className="w-full table-fixed font-mono text-xs leading-5">
      <tbody>
        {rows.map(({ left, right, same }, index) => (
          <tr key={index}>
            <FrameCell frame={left} />
            <td className="w-5 text-center align-top text-muted">{same && "="}</td>
            <FrameCell frame={right} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function StackPair({ kind, label, rows }: AlignedStacks): ReactNode {
  const wanted = SHOWN_ROWS[kind === "crash" ? "crash" : "other"];
  const end = rows.length - wanted < WORTH_FOLDING ? rows.length : wanted;
  const lacking = (["left", "right"] as const).find((side) => rows.every((row) => !row[side]));
  return (
    <div className="border-t py-2">
      <h3 className="wrap-anywhere px-3 pb-1 font-semibold text-xs">
        {label}
        {lacking && <span className="font-normal text-muted"> · none on the {lacking}</span>}
      </h3>
      <Rows label={label} rows={rows.slice(0, end)} />
      {end < rows.length && (
        <details>
          <summary className="px-3 py-1 text-muted text-xs hover:text-ink">
            {countOf(rows.length - end, "more row")}
          </summary>
          <Rows label={`${label}, continued`} rows={rows.slice(end)} />
        </details>
      )}
    </div>
  );
}

export function AlignedStacksView({ stacks }: { stacks: AlignedStacks[] }): ReactNode {
  if (stacks.length === 0) return <p className="border-t p-3 text-muted">Neither has a stack to compare.</p>;
  return (
    <>
      {stacks.map((stack, index) => (
        <StackPair key={index} {...stack} />
      ))}
      <p className="border-t px-3 py-2 text-muted text-xs">
        = the same function in both. ★ a rare function that the other report also holds, in any of its stacks. The
        reporting machinery above each stack is left out.
      </p>
    </>
  );
}
