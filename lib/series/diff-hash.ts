import { createHash } from "node:crypto";
import type { FileDiff } from "./diff";

/** The same for a change and its rebase: line numbers, context, file order and trailing spaces do not count. */
export function hashDiff(files: FileDiff[]): string {
  const hash = createHash("sha256");
  for (const file of files.toSorted((a, b) => Number(a.path > b.path) - Number(a.path < b.path))) {
    hash.update(`${file.status} ${file.status === "modified" ? "" : file.oldPath} ${file.path}\n`);
    for (const line of file.hunks.flatMap((hunk) => hunk.lines)) {
      if (line.kind !== "context") hash.update(`${line.kind === "added" ? "+" : "-"}${line.text.trimEnd()}\n`);
    }
  }
  return hash.digest("hex");
}
