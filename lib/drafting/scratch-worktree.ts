import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Refusal } from "@/lib/errors";
import { type GitCall, runGit } from "@/lib/sources/git";
import type { KernelTree } from "@/lib/sources/kernel-tree";
import { applyEdit } from "./edits";
import type { Edit } from "./replies";

/** Build files and scripts stay out of reach: an edit there could switch the test off instead of fixing the bug. */
const EDITABLE = /\.(?:c|h|rs|S)$/;
const CHECKOUT_TIMEOUT_MS = 15 * 60_000;
/** The user's git configuration must not run hooks here, or change the form of the diff. */
const CONFIGURATION = "[core]\nhooksPath = /dev/null\nautocrlf = false\nfsmonitor = false\n[diff]\nnoprefix = false\n";
const DIFF = [
  "diff",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--unified=3",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

/**
 * A checkout of one commit in a temporary folder. It is a repository of its own that borrows the user's objects,
 * because `git worktree add` would write to the user's repository.
 */
export class ScratchWorktree {
  readonly folder: string;
  /** The regular source files of the commit. No other path is ever read for a prompt or written for a model. */
  readonly sources = new Set<string>();

  private constructor(
    readonly scratch: string,
    readonly commit: string,
  ) {
    this.folder = join(scratch, "tree");
  }

  static async create(tree: KernelTree, commit: string): Promise<ScratchWorktree> {
    const worktree = new ScratchWorktree(await realpath(await mkdtemp(join(tmpdir(), "oopsdesk-draft-"))), commit);
    try {
      await worktree.checkOut(tree);
      return worktree;
    } catch (error) {
      await worktree.remove();
      throw error;
    }
  }

  private async git(call: GitCall): Promise<string> {
    return (await runGit(this.folder, { timeoutMs: CHECKOUT_TIMEOUT_MS, ...call })).text;
  }

  private async checkOut(tree: KernelTree): Promise<void> {
    const { text } = await tree.git({ command: ["rev-parse", "--git-common-dir", "--show-object-format"] });
    const [gitFolder = "", format] = text.split("\n");
    const theirs = resolve(tree.folder, gitFolder);
    const ours = join(this.folder, ".git");
    await mkdir(this.folder);
    await mkdir(join(this.scratch, "tmp"));
    await this.git({ command: ["init", "--quiet", "--template=", `--object-format=${format}`] });
    await writeFile(join(ours, "config"), CONFIGURATION, { flag: "a" });
    await writeFile(join(ours, "objects/info/alternates"), `${join(theirs, "objects")}\n`);
    if (existsSync(join(theirs, "shallow"))) await copyFile(join(theirs, "shallow"), join(ours, "shallow"));
    await this.git({ command: ["checkout", "--quiet", "--detach"], revisions: [this.commit] });
    for (const entry of (await this.git({ command: ["ls-files", "--stage", "-z"] })).split("\0")) {
      const path = entry.slice(entry.indexOf("\t") + 1);
      if (entry.startsWith("100") && EDITABLE.test(path)) this.sources.add(path);
    }
  }

  /** A test command may have replaced a file or a folder with a link that leads outside. */
  private async locate(path: string): Promise<string> {
    const place = join(this.folder, path);
    if (this.sources.has(path) && (await realpath(place).catch(() => null)) === place) return place;
    throw new Refusal("invalid_input", `${path} is no longer a plain file in the scratch worktree.`);
  }

  async read(path: string): Promise<string> {
    return readFile(await this.locate(path), "utf8");
  }

  /** The source files with a line that starts in the first column and names one of these functions. */
  async filesDefining(names: string[]): Promise<string[]> {
    const patterns = names.filter((name) => /^\w+$/.test(name)).map((name) => `^([A-Za-z_].*[ *(])?${name}[ ]?[(,]`);
    if (patterns.length === 0) return [];
    const found = await this.git({ command: ["grep", "-lzIE", "-f", "-"], input: patterns.join("\n"), answers: [1] });
    return found.split("\0").filter((path) => this.sources.has(path));
  }

  /** Puts tracked files back and keeps what a build made, so that the next build is incremental. */
  async reset(): Promise<void> {
    await this.git({ command: ["reset", "--quiet", "--hard"], revisions: [this.commit] });
  }

  /** Leaves the worktree holding exactly these edits, or none of them. */
  async apply(edits: Edit[]): Promise<{ diff: string } | { problem: string }> {
    await this.reset();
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
    for (const [path, text] of texts) await writeFile(await this.locate(path), text);
    const diff = await this.git({ command: DIFF });
    return diff ? { diff } : { problem: "it changes nothing" };
  }

  /** Saves a file for the test command beside the worktree. `name` is one of the program's own constants. */
  async save(name: string, content: string | Uint8Array): Promise<string> {
    const path = join(this.scratch, name);
    await rm(path, { force: true });
    await writeFile(path, content, { flag: "wx" });
    return path;
  }

  async remove(): Promise<void> {
    await rm(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
