import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ScratchWorktree } from "@/lib/runner/scratch-worktree";
import { applyEdit } from "./edits";
import type { Edit } from "./replies";

/** Build files and scripts stay out of reach: an edit there could switch the test off instead of fixing the bug. */
const EDITABLE = /\.(?:c|h|rs|S)$/;
const DIFF = [
  "diff",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--unified=3",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

/** What a model may read and edit of a checkout. Nothing is ever built or run in it. */
export class EditableSource {
  private constructor(
    private readonly worktree: ScratchWorktree,
    /** The regular source files of the commit. No other path is ever read for a prompt or written for a model. */
    readonly sources: Set<string>,
  ) {}

  static async of(worktree: ScratchWorktree): Promise<EditableSource> {
    const entries = (await worktree.git({ command: ["ls-files", "--stage", "-z"] })).split("\0");
    const paths = entries
      .filter((entry) => entry.startsWith("100"))
      .map((entry) => entry.slice(entry.indexOf("\t") + 1));
    return new EditableSource(worktree, new Set(paths.filter((path) => EDITABLE.test(path))));
  }

  /** `path` is one of `sources`. */
  read(path: string): Promise<string> {
    return readFile(join(this.worktree.folder, path), "utf8");
  }

  /** The source files with a line that starts in the first column and names one of these functions. */
  async filesDefining(names: string[]): Promise<string[]> {
    const words = names.filter((name) => /^\w+$/.test(name));
    if (words.length === 0) return [];
    // Git takes minutes to run such a pattern over a kernel, and seconds to find plain words.
    const found = await this.worktree.git({
      command: ["grep", "-zIF", "--no-color", "--no-line-number", "--no-column", "-f", "-"],
      input: words.join("\n"),
      answers: [1],
    });
    const heading = new RegExp(`^([A-Za-z_].*[ *(])?(?:${words.join("|")}) ?[(,]`);
    const paths = found.split("\n").flatMap((match) => {
      const [path = "", line = ""] = match.split("\0");
      return this.sources.has(path) && heading.test(line) ? path : [];
    });
    return [...new Set(paths)];
  }

  /** Leaves the worktree holding exactly these edits, or none of them. */
  async apply(edits: Edit[]): Promise<{ diff: string } | { problem: string }> {
    await this.worktree.hold(null);
    const texts = new Map<string, string>();
    for (const edit of edits) {
      const path = [edit.file, edit.file.replace(/^(?:[ab]|\.)\//, "")].find((name) => this.sources.has(name));
      if (!path) return { problem: `${JSON.stringify(edit.file.slice(0, 200))} is not a source file of the tree` };
      const before = texts.get(path) ?? (await this.read(path));
      if (before.includes("\uFFFD")) return { problem: `${path} is not UTF-8, and an edit would damage it` };
      const result = applyEdit(before, edit);
      if ("problem" in result) return { problem: `in ${path}, ${result.problem}` };
      texts.set(path, result.text);
    }
    for (const [path, text] of texts) await writeFile(join(this.worktree.folder, path), text);
    const diff = await this.worktree.git({ command: DIFF });
    return diff ? { diff } : { problem: "it changes nothing" };
  }
}
