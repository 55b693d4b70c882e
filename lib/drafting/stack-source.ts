import { posix } from "node:path";
import { functionHeading, isSameFile, plainFunctionName } from "@/lib/candidate/function-heading";
import type { Frame, Stack } from "@/lib/crash/crash";
import type { EditableSource } from "./editable-source";
import { estimateTokens } from "./model-client";

/** Lines `first` to `last` of a file, counted from 1. */
export type Excerpt = { path: string; first: number; last: number; text: string; function: string };

type Sources = Pick<EditableSource, "sources" | "read" | "filesDefining">;

const MAX_FRAMES = 40;
const MAX_FUNCTION_LINES = 240;
const WHOLE_FILE_LINES = 120;
const MAX_FILES_PER_FRAME = 20;

/** The top frame of every stack, then the second of each, so that a small budget still covers the free and the use. */
function framesByImportance(stacks: Stack[]): Frame[] {
  const ranked = stacks.flatMap(({ frames }) => {
    const useful = frames.filter(({ noise }) => !noise);
    const blamed = Math.max(
      0,
      useful.findIndex((frame) => frame.blamed),
    );
    return useful.map((frame, depth) => ({ frame, distance: Math.abs(depth - blamed) }));
  });
  return ranked
    .sort((a, b) => a.distance - b.distance)
    .map(({ frame }) => frame)
    .slice(0, MAX_FRAMES);
}

/** Every definition of a name, as indexes of its first and last line. #ifdef may give a file several. */
function definitionsOf(name: string, lines: string[]): { start: number; end: number }[] {
  return lines.flatMap((line, heading) => {
    if (!line.includes(name) || functionHeading(line) !== name) return [];
    const opening = lines.findIndex((text, index) => index >= heading && /[{;]/.test(text));
    if (!lines[opening]?.includes("{")) return [];
    const closing = `${/^\s*/.exec(line)?.[0]}}`;
    const oneLine = lines[opening]?.trimEnd().endsWith("}");
    const end = oneLine ? opening : lines.findIndex((text, index) => index > opening && text.startsWith(closing));
    let start = heading;
    // The return type and the comment above often state the locking rules.
    while (start > 0 && /^(?:\/[*/]| \*|[a-z_][\w *]*$)/.test(lines[start - 1] ?? "")) start--;
    return end < 0 ? [] : [{ start, end }];
  });
}

/** Goes by name, since the tree is seldom the commit that crashed; the line number only settles doubts. */
function excerptFor(frame: Frame, path: string, source: string): Excerpt | null {
  const lines = source.replace(/\r?\n$/, "").split(/\r?\n/);
  const at = (frame.line ?? 0) - 1;
  const definitions = definitionsOf(plainFunctionName(frame.function), lines);
  const found = definitions.find(({ start, end }) => start <= at && at <= end) ?? definitions[0];
  if (!found) return null;
  let { start, end } = lines.length <= WHOLE_FILE_LINES ? { start: 0, end: lines.length - 1 } : found;
  if (end - start >= MAX_FUNCTION_LINES) {
    if (at <= end) start = Math.max(start, Math.min(at - MAX_FUNCTION_LINES / 2, end - MAX_FUNCTION_LINES + 1));
    end = start + MAX_FUNCTION_LINES - 1;
  }
  return {
    path,
    first: start + 1,
    last: end + 1,
    text: lines.slice(start, end + 1).join("\n"),
    function: frame.function,
  };
}

async function firstExcerpt(frame: Frame, paths: string[], tree: Sources): Promise<Excerpt | null> {
  for (const path of paths) {
    const excerpt = excerptFor(frame, path, await tree.read(path));
    if (excerpt) return excerpt;
  }
  return null;
}

/** The functions of the stacks as the tree has them, most important first, within a budget. */
export async function readStackSource(stacks: Stack[], tree: Sources, maxTokens: number): Promise<Excerpt[]> {
  const frames = framesByImportance(stacks);
  const paths = [...tree.sources];
  const found = new Map<Frame, Excerpt | null>();
  for (const frame of frames) {
    const file = frame.file && posix.normalize(frame.file);
    const named = file
      ? paths
          .filter((path) => isSameFile(file, path))
          .sort((a, b) => Math.abs(a.length - file.length) - Math.abs(b.length - file.length))
      : [];
    found.set(frame, await firstExcerpt(frame, named.slice(0, MAX_FILES_PER_FRAME), tree));
  }
  // A report without file names, or a function that has moved since: one search of the tree serves them all.
  const lost = frames.filter((frame) => !found.get(frame));
  const defining = await tree.filesDefining([...new Set(lost.map((frame) => plainFunctionName(frame.function)))]);
  const sourceFirst = defining.sort((a, b) => Number(b.endsWith(".c")) - Number(a.endsWith(".c")));
  for (const frame of lost) found.set(frame, await firstExcerpt(frame, sourceFirst.slice(0, MAX_FRAMES * 5), tree));

  const kept: Excerpt[] = [];
  for (const excerpt of found.values()) {
    if (
      !excerpt ||
      kept.some(({ path, first, last }) => path === excerpt.path && first <= excerpt.first && excerpt.last <= last)
    )
      continue;
    if (kept.length === 0 || estimateTokens([...kept, excerpt].map(({ text }) => text)) <= maxTokens)
      kept.push(excerpt);
  }
  return kept;
}
