import type { Frame, Stack, StackKind } from "@/lib/crash/crash";
import type { DiffLine, FileDiff } from "@/lib/series/diff";
import { functionHeading, isSameFile, plainFunctionName } from "./function-heading";

/** A run of added and removed lines, and the function that it is in when the diff shows that. */
export type Change = { path: string; function: string | null; line: number; lines: DiffLine[] };

export type StackContact = {
  kind: StackKind;
  /** "function": it changes a function of this stack. "file": only other code in one of its files. */
  level: "function" | "file" | "none";
  /** The functions or files, in the stack's order. */
  names: string[];
};

/** How close a change must be to a frame's line when the diff does not name its function. */
const NEAR_LINES = 10;

export function changesIn(files: FileDiff[]): Change[] {
  const changes: Change[] = [];
  for (const { path, hunks } of files) {
    for (const hunk of hunks) {
      let inside = functionHeading(hunk.context);
      let open = null as Change | null;
      let line = hunk.oldStart;
      for (const diffLine of hunk.lines) {
        inside = functionHeading(diffLine.text) ?? inside;
        line = diffLine.oldNumber ?? line;
        if (diffLine.kind === "context") open = null;
        else if (open && open.function === inside) open.lines.push(diffLine);
        else {
          open = { path, function: inside, line, lines: [diffLine] };
          changes.push(open);
        }
        // The empty name is "between functions", which unlike null is known.
        if (diffLine.text.startsWith("}") && diffLine.kind !== "removed") inside = "";
      }
    }
  }
  return changes;
}

export function touchesFrame(change: Change, frame: Frame): boolean {
  if (frame.file && !isSameFile(frame.file, change.path)) return false;
  if (change.function !== null) return change.function === plainFunctionName(frame.function);
  return Boolean(frame.file && frame.line && Math.abs(frame.line - change.line) <= NEAR_LINES);
}

/** One entry for each kind of stack that the crashes have. */
export function stackContacts(files: FileDiff[], stacks: Stack[]): StackContact[] {
  const changes = changesIn(files);
  return [...new Set(stacks.map(({ kind }) => kind))].map((kind) => {
    const frames = stacks.flatMap((stack) => (stack.kind === kind ? stack.frames.filter(({ noise }) => !noise) : []));
    const touched = frames.filter((frame) => changes.some((change) => touchesFrame(change, frame)));
    if (touched.length > 0)
      return { kind, level: "function", names: [...new Set(touched.map((frame) => frame.function))] };
    const shared = files.filter(({ path }) => frames.some(({ file }) => file && isSameFile(file, path)));
    return { kind, level: shared.length > 0 ? "file" : "none", names: [...new Set(shared.map(({ path }) => path))] };
  });
}
