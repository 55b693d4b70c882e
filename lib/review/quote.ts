import { wrapProse } from "@/lib/mail/wrap";
import { DIFF_SIGNS, type FileDiff, hunkHeading } from "@/lib/series/diff";
import { diffLineNumber, type Place } from "./place";

/** A cover letter or a patch. */
export type Quotable = { message: string; files: FileDiff[] };

export type Remark = Pick<Place, "file" | "line"> & { text: string };

/** `headings` are the positions of the lines that say where it is, which are quoted however far above. */
type Line = Pick<Place, "file" | "line"> & { text: string; headings: number[] };

const CONTEXT_LINES = 7;
/** A gap of no more lines than this is shorter to quote than to mark. */
const SHORTEST_CUT = 3;
const NOWHERE = Number.NaN;

function linesOf({ message, files }: Quotable): Line[] {
  const lines: Line[] = message.split("\n").map((text, index) => ({ file: "", line: index + 1, text, headings: [] }));
  const addHeading = (text: string): number => lines.push({ file: "", line: NOWHERE, text, headings: [] }) - 1;
  for (const { path, oldPath, hunks } of files) {
    const fileHeading = addHeading(`diff --git a/${oldPath ?? path} b/${path}`);
    for (const hunk of hunks) {
      const headings = [fileHeading, addHeading(hunkHeading(hunk))];
      for (const line of hunk.lines)
        lines.push({ file: path, line: diffLineNumber(line), text: DIFF_SIGNS[line.kind] + line.text, headings });
    }
  }
  return lines;
}

/** Null if there is no such line. */
export function lineAt(mail: Quotable, { file, line }: Pick<Place, "file" | "line">): string | null {
  return linesOf(mail).find((one) => one.file === file && one.line === line)?.text ?? null;
}

/** The remarks below the lines that they are on, with no more quoted than leads up to each. */
export function quoteWithRemarks(mail: Quotable, remarks: Remark[]): string {
  const lines = linesOf(mail);
  const written: string[] = [];
  let next = 0;
  for (const [at, { file, line, headings }] of lines.entries()) {
    const own = remarks.filter((remark) => remark.file === file && remark.line === line);
    if (own.length === 0) continue;
    const from = Math.max(at - CONTEXT_LINES, headings.at(-1) ?? 0);
    const context = Array.from({ length: at - from + 1 }, (_, step) => from + step);
    for (const wanted of [...headings, ...context]) {
      if (wanted < next) continue;
      const isCut = wanted - next > SHORTEST_CUT;
      if (isCut) written.push("[...]");
      for (const { text } of lines.slice(isCut ? wanted : next, wanted + 1)) written.push(`> ${text}`.trimEnd());
      next = wanted + 1;
    }
    written.push("", own.map(({ text }) => wrapProse(text)).join("\n\n"), "");
  }
  return written.join("\n").trim();
}
