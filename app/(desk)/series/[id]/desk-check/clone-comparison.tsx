"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import type { ClonePair, CodeCopy } from "@/lib/desk-check/measurement";
import { type CopyLine, sideBySide } from "@/lib/desk-check/side-by-side";

const RENAMED = "underline decoration-dotted underline-offset-2";
const DIFFERS = "border-warn border-y bg-warn-soft font-bold text-warn";

function LineCells({ line }: { line: CopyLine | null }): ReactNode {
  return (
    <>
      <td className="select-none border-l px-2 text-right align-top text-muted first:border-l-0">{line?.number}</td>
      <td className="wrap-anywhere whitespace-pre-wrap pr-2 align-top [tab-size:4]">
        {line?.pieces.map(({ text, mark }, index) => {
          if (mark === "same") return text;
          const Marked = mark === "differs" ? "mark" : "span";
          return (
            <Marked key={index} className={mark === "differs" ? DIFFERS : RENAMED}>
              {text}
            </Marked>
          );
        })}
      </td>
    </>
  );
}

function Heading({ copy: { patch, file, line } }: { copy: CodeCopy }): ReactNode {
  return (
    <th scope="colgroup" colSpan={2} className="border-b border-l px-2 py-1 font-medium first:border-l-0">
      #{patch} {file}:{line}
    </th>
  );
}

function Copies({ pair }: { pair: ClonePair }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div tabIndex={0} className="my-1 overflow-x-auto rounded-md border">
      <table
        aria-label="The copies side by side"
        className="w-full min-w-2xl table-fixed text-left font-mono text-xs leading-5"
      >
        <colgroup>
          <col className="w-12" />
          <col />
          <col className="w-12" />
          <col />
        </colgroup>
        <thead className="bg-raised">
          <tr>
            <Heading copy={pair.original} />
            <Heading copy={pair.copy} />
          </tr>
        </thead>
        <tbody>
          {sideBySide(pair).map(({ original, copy }, index) => (
            <tr key={index}>
              <LineCells line={original} />
              <LineCells line={copy} />
            </tr>
          ))}
        </tbody>
      </table>
      <p className="border-t px-2 py-1 text-muted text-xs">
        <span className={RENAMED}>Renamed</span> throughout. <span className={DIFFERS}>Differs</span> here: check that
        it is meant.
      </p>
    </div>
  );
}

export function CloneComparison({ pair }: { pair: ClonePair }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button small className="ml-2" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Side by side
      </Button>
      {isOpen && <Copies pair={pair} />}
    </>
  );
}
