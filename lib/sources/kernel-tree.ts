import { resolve } from "node:path";
import { Refusal } from "@/lib/errors";
import { type GitCall, type GitResult, isRevisionText, runGit } from "./git";

/** A local git repository, read through its commits: the working files are never read or changed. */
export class KernelTree {
  private constructor(readonly folder: string) {}

  static async open(path: string): Promise<KernelTree> {
    const folder = resolve(path);
    const { status, stderr } = await runGit(folder, { command: ["rev-parse", "--git-dir"], answers: [128] });
    if (status === 0) return new KernelTree(folder);
    throw new Refusal("invalid_input", `${path} is not a usable git tree (${stderr.split("\n")[0]}).`);
  }

  static isConfigured(): boolean {
    return Boolean(process.env.OOPSDESK_KERNEL_TREE);
  }

  /** The tree named by an option, else by OOPSDESK_KERNEL_TREE, else null. */
  static async configured(option?: string): Promise<KernelTree | null> {
    const path = option || process.env.OOPSDESK_KERNEL_TREE;
    return path ? KernelTree.open(path) : null;
  }

  git(call: GitCall): Promise<GitResult> {
    return runGit(this.folder, call);
  }

  /** The full hash, or null when the tree has no such commit. */
  async resolveCommit(revision: string): Promise<string | null> {
    if (!isRevisionText(revision)) return null;
    const { status, text } = await this.git({
      command: ["rev-parse", "--verify", "--quiet"],
      revisions: [`${revision}^{commit}`],
      answers: [1, 128],
    });
    return status === 0 ? text.trim() : null;
  }

  /** Null when the revision has no such file. */
  async readFile(path: string, revision = "HEAD"): Promise<string | null> {
    const [text] = await this.readBlobs([`${revision}:${path}`]);
    return text ?? null;
  }

  /** Reads many files with one process. A name is a blob's hash or "revision:path"; anything else gives null. */
  async readBlobs(names: string[]): Promise<(string | null)[]> {
    // One name a line, and git gives up on the whole batch when a path leaves the tree.
    const askable = (name: string): boolean => isRevisionText(name) && !/:\.\.?\//.test(name);
    const asked = names.filter(askable);
    if (asked.length === 0) return names.map(() => null);
    const { bytes } = await this.git({ command: ["cat-file", "--batch"], input: `${asked.join("\n")}\n` });
    let offset = 0;
    return names.map((name) => {
      if (!askable(name)) return null;
      const start = bytes.indexOf("\n", offset) + 1;
      const header = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(bytes.toString("utf8", offset, start));
      const end = start + Number(header?.[2] ?? 0);
      offset = header ? end + 1 : start;
      return header?.[1] === "blob" ? bytes.toString("utf8", start, end) : null;
    });
  }
}
