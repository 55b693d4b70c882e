import { mkdir, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTemporaryFolder } from "@/lib/input/temporary-folder";
import { type GitCall, runGit } from "@/lib/sources/git";
import type { KernelTree } from "@/lib/sources/kernel-tree";
import { CHECKOUT_TIMEOUT_MS, checkOut } from "./borrowed-repository";
import { removeBuildFolder } from "./build-cache";

/** A checkout of one commit in a temporary folder. */
export class ScratchWorktree {
  readonly folder: string;

  private constructor(
    readonly scratch: string,
    readonly commit: string,
  ) {
    this.folder = join(scratch, "tree");
  }

  static async create(tree: KernelTree, commit: string): Promise<ScratchWorktree> {
    const worktree = new ScratchWorktree(await realpath(await createTemporaryFolder(tmpdir())), commit);
    try {
      for (const name of ["tmp", "given"]) await mkdir(join(worktree.scratch, name));
      await checkOut(tree, commit, worktree.folder);
      return worktree;
    } catch (error) {
      await worktree.remove();
      throw error;
    }
  }

  async git(call: GitCall): Promise<string> {
    return (await runGit(this.folder, { timeoutMs: CHECKOUT_TIMEOUT_MS, ...call })).text;
  }

  /** Puts tracked files back and applies the diff. What a build made stays, so that the next is incremental. */
  async hold(diff: string | null): Promise<void> {
    await this.git({ command: ["reset", "--quiet", "--hard"], revisions: [this.commit] });
    if (diff) await this.git({ command: ["apply", "--index"], input: diff });
  }

  /** Saves a file for a command beside the worktree. `name` is one of the program's own constants. */
  async save(name: string, content: string | Uint8Array): Promise<string> {
    const path = join(this.scratch, "given", name);
    await writeFile(path, content);
    return path;
  }

  remove(): Promise<void> {
    return removeBuildFolder(this.scratch);
  }
}
