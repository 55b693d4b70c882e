"use client";

import { clsx } from "clsx";
import { Fragment, type ReactNode } from "react";
import { FindingText } from "@/components/findings/finding-text";
import { Badge, TONE_CLASSES } from "@/components/ui/badge";
import { groupBy } from "@/lib/collections";
import { diffLineNumber } from "@/lib/review/place";
import { changedWords } from "@/lib/series/changed-words";
import { DIFF_SIGNS, type FileDiff, type Hunk, hunkHeading } from "@/lib/series/diff";
import { formatCount } from "@/lib/text/count";
import styles from "./diff.module.css";
import { type DiffMark, diffAnchor } from "./diff-mark";

export function DiffStat({ insertions, deletions }: { insertions: number; deletions: number }): ReactNode {
  return (
    <span className="whitespace-nowrap font-mono text-xs tabular-nums">
      <span className="text-good">+{formatCount(insertions)}</span>{" "}
      <span className="text-bad">−{formatCount(deletions)}</span>
    </span>
  );
}

export function DiffNotes({ marks }: { marks: DiffMark[] | undefined }): ReactNode {
  return marks?.map(({ tone, label, message }, index) => (
    <p
      key={index}
      role="note"
      className={clsx("wrap-anywhere border-current border-l-2 px-3 py-1 font-sans text-xs", TONE_CLASSES[tone])}
    >
      <span className="font-semibold">{label}:</span>{" "}
      <span className="text-ink">
        <FindingText text={message} />
      </span>
    </p>
  ));
}

type HunkProps = { hunk: Hunk; anchor: string; marksByLine: Map<number | null | undefined, DiffMark[]> };

function HunkLines({ hunk, anchor, marksByLine }: HunkProps): ReactNode {
  const pieces = changedWords(hunk.lines);
  return (
    <>
      <div className={styles.line} data-kind="heading">
        {hunkHeading(hunk)}
      </div>
      {hunk.lines.map((line, index) => (
        <Fragment key={index}>
          <div
            id={line.newNumber ? `${anchor}-L${line.newNumber}` : undefined}
            className={styles.line}
            data-kind={line.kind}
            data-line={diffLineNumber(line)}
            data-old={line.oldNumber}
            data-new={line.newNumber}
          >
            {pieces.has(line) ? DIFF_SIGNS[line.kind] : DIFF_SIGNS[line.kind] + line.text}
            {pieces.get(line)?.map(({ text, changed }, at) => (changed ? <mark key={at}>{text}</mark> : text))}
          </div>
          {line.noNewline && (
            <div className={styles.line} data-kind="heading">
              \ No newline at end of file
            </div>
          )}
          {line.newNumber !== null && marksByLine.has(line.newNumber) && (
            <DiffNotes marks={marksByLine.get(line.newNumber)} />
          )}
        </Fragment>
      ))}
    </>
  );
}

type Props = {
  file: FileDiff;
  /** The patch's number, which keeps anchors apart when several patches change one file. */
  patch: number;
  marks?: DiffMark[];
};

export function FileDiffView({ file, patch, marks = [] }: Props): ReactNode {
  const anchor = diffAnchor({ patch, file: file.path });
  const { hunks } = file;
  const shownLines = new Set(hunks.flatMap(({ lines }) => lines.flatMap(({ newNumber }) => newNumber ?? [])));
  const marksByLine = groupBy(marks, ({ line }) => (line && shownLines.has(line) ? line : null));
  const isMoved = file.status === "renamed" || file.status === "copied";
  return (
    <details open id={anchor} data-file={file.path} className="border-t">
      <summary className="wrap-anywhere bg-raised px-3 py-1.5 text-xs -outline-offset-2">
        <span className="mr-2 font-medium font-mono">{isMoved ? `${file.oldPath} → ${file.path}` : file.path}</span>
        <span className="inline-flex flex-wrap items-center gap-2">
          {!file.binary && <DiffStat {...file} />}
          {file.status !== "modified" && <Badge tone="accent">{file.status}</Badge>}
          {file.binary && <Badge>binary</Badge>}
          {file.hunks.some(({ damaged }) => damaged) && <Badge tone="bad">damaged: lines are missing or wrapped</Badge>}
        </span>
      </summary>
      <DiffNotes marks={marksByLine.get(null)} />
      <div className={styles.lines}>
        {hunks.map((hunk, index) => (
          <HunkLines key={index} hunk={hunk} anchor={anchor} marksByLine={marksByLine} />
        ))}
      </div>
    </details>
  );
}
