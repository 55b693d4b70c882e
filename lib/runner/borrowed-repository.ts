import { existsSync } from "node:fs";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createTemporaryFolder } from "@/lib/input/temporary-folder";
import { runGit } from "@/lib/sources/git";
import type { KernelTree } from "@/lib/sources/kernel-tree";

export const CHECKOUT_TIMEOUT_MS = 15 * 60_000;
/** The user's git configuration must not run hooks here, or change the form of a diff. */
const CONFIGURATION = `[core]
hooksPath = /dev/null
autocrlf = false
fsmonitor = false
[diff]
noprefix = false
[submodule]
recurse = false
[apply]
whitespace = nowarn
ignoreWhitespace = no
`;

/** Makes an empty repository that reads the tree's objects. `git worktree add` would write to the user's repository. */
async function borrowRepository(tree: KernelTree, folder: string): Promise<void> {
  const { text } = await tree.git({ command: ["rev-parse", "--git-common-dir", "--show-object-format"] });
  const [gitFolder = "", format] = text.split("\n");
  const theirs = resolve(tree.folder, gitFolder);
  const ours = join(folder, ".git");
  await mkdir(folder, { recursive: true });
  await runGit(folder, { command: ["init", "--quiet", "--template=", `--object-format=${format}`] });
  await writeFile(join(ours, "config"), CONFIGURATION, { flag: "a" });
  await writeFile(join(ours, "objects/info/alternates"), `${join(theirs, "objects")}\n`);
  if (existsSync(join(theirs, "shallow"))) await copyFile(join(theirs, "shallow"), join(ours, "shallow"));
}

export async function checkOut(tree: KernelTree, commit: string, folder: string): Promise<void> {
  await borrowRepository(tree, folder);
  await runGit(folder, {
    command: ["checkout", "--quiet", "--detach"],
    revisions: [commit],
    timeoutMs: CHECKOUT_TIMEOUT_MS,
  });
}

/** Git's reason why a diff does not apply to a commit, or null when it does. It needs no checkout, so it is quick. */
export async function whyNotApplicable(tree: KernelTree, commit: string, diff: string): Promise<string | null> {
  const folder = await createTemporaryFolder(tmpdir());
  try {
    await borrowRepository(tree, folder);
    await runGit(folder, { command: ["read-tree"], revisions: [commit] });
    const { status, stderr } = await runGit(folder, {
      command: ["apply", "--cached", "--check"],
      input: diff,
      answers: [1, 128],
    });
    return status === 0 ? null : stderr.trim() || "git apply refused it.";
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
