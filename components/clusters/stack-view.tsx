import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Frame, Stack } from "@/lib/crash/crash";
import { countOf } from "@/lib/text/count";
import { FrameSource } from "./frame-source";

type Props = {
  stack: Stack;
  sourceUrl: (frame: Frame) => string | null;
  /** Given when a tree is at hand. A frame then opens its source in place. */
  reportId?: number;
};

/** Shown from the first telling frame on; the rest unfolds. */
const SHOWN_FRAMES = { crash: 16, other: 7 };
/** Folding away fewer frames than this saves nothing. */
const WORTH_FOLDING = 3;

type RowProps = { frame: Frame; url: string | null; reportId?: number };

function Place({ frame: { file, line }, url, reportId }: RowProps): ReactNode {
  if (reportId && file && line) return <FrameSource {...{ reportId, file, line, url }} />;
  const place = file && `${file}${line ? `:${line}` : ""}`;
  return (
    <span className="wrap-anywhere text-muted">
      {url ? (
        <a href={url} target="_blank" rel="noreferrer" className="hover:text-accent hover:underline">
          {place}
        </a>
      ) : (
        place
      )}
    </span>
  );
}

function FrameRow({ frame, url, reportId }: RowProps): ReactNode {
  return (
    <li
      className={clsx(
        "flex flex-wrap items-baseline justify-between gap-x-4 border-l-2 px-3 py-px",
        frame.blamed ? "border-accent bg-accent-soft" : "border-transparent",
        frame.noise && !frame.blamed && "text-muted italic",
      )}
    >
      <span className="wrap-anywhere">
        <span className={frame.blamed ? "font-bold" : undefined}>{frame.function}</span>
        {frame.inline && <span className="text-muted"> [inline]</span>}
        {frame.module && <span className="text-muted"> [{frame.module}]</span>}{" "}
        {frame.blamed && <Badge tone="accent">← blamed</Badge>}
      </span>
      <Place {...{ frame, url, reportId }} />
    </li>
  );
}

export function StackView({ stack, sourceUrl, reportId }: Props): ReactNode {
  const { frames } = stack;
  const firstTelling = Math.max(
    0,
    frames.findIndex((frame) => !frame.noise || frame.blamed),
  );
  const start = firstTelling < WORTH_FOLDING ? 0 : firstTelling;
  const wanted = Math.max(
    firstTelling + SHOWN_FRAMES[stack.kind === "crash" ? "crash" : "other"],
    frames.findIndex((frame) => frame.blamed) + 4,
  );
  const end = frames.length - wanted < WORTH_FOLDING ? frames.length : wanted;
  const list = (part: Frame[]): ReactNode => (
    <ol className="font-mono text-xs leading-5">
      {part.map((frame, index) => (
        <FrameRow key={index} frame={frame} url={sourceUrl(frame)} reportId={reportId} />
      ))}
    </ol>
  );
  const folded = (part: Frame[], label: string): ReactNode =>
    part.length > 0 && (
      <details>
        <summary className="px-3.5 py-1 text-muted text-xs hover:text-ink">{countOf(part.length, label)}</summary>
        {list(part)}
      </details>
    );
  return (
    <div className="border-t py-2">
      <h3 className="wrap-anywhere px-3.5 pb-1 font-semibold text-xs">{stack.label}</h3>
      {folded(frames.slice(0, start), "machinery frame")}
      {list(frames.slice(start, end))}
      {folded(frames.slice(end), "more frame")}
    </div>
  );
}
