import type { ReactNode } from "react";
import { Preformatted } from "@/components/ui/page";
import { parseDiff } from "@/lib/series/diff";
import { countOf } from "@/lib/text/count";

const MAX_LINES = 200;
const MAX_LINE_CHARACTERS = 300;
const LOOKS = {
  added: { mark: "+", className: "bg-good-soft" },
  removed: { mark: "-", className: "bg-bad-soft" },
  context: { mark: " ", className: "" },
};

type Row = { text: string; className: string };

/** Neighbours that look alike share an element, which keeps a page of long diffs small. */
function joinAlike(rows: Row[]): Row[] {
  const runs: Row[] = [];
  for (const { text, className } of rows) {
    const [last, cut] = [runs.at(-1), text.slice(0, MAX_LINE_CHARACTERS)];
    if (last?.className === className) last.text += `\n${cut}`;
    else runs.push({ text: cut, className });
  }
  return runs;
}

/** A diff narrow enough to stand beside its rivals. The series page has the whole one. */
export function CompactDiff({ diff }: { diff: string }): ReactNode {
  const rows = parseDiff(diff).flatMap(({ path, hunks }) => [
    { text: path, className: "font-semibold" },
    ...hunks.flatMap(({ context, lines, newStart }) => [
      { text: `@@ ${newStart} ${context}`, className: "text-muted" },
      ...lines.map(({ kind, text }) => ({ text: LOOKS[kind].mark + text, className: LOOKS[kind].className })),
    ]),
  ]);
  if (rows.length > MAX_LINES) {
    rows.splice(MAX_LINES, rows.length, {
      text: `… ${countOf(rows.length - MAX_LINES, "more line")}`,
      className: "text-muted",
    });
  }
  return (
    <Preformatted className="max-h-80 px-0! py-2! [tab-size:4]">
      <span className="block w-max min-w-full">
        {joinAlike(rows).map(({ text, className }, index) => (
          <span key={index} className={`block px-2 ${className}`}>
            {text}
          </span>
        ))}
      </span>
    </Preformatted>
  );
}
