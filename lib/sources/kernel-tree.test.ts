import { expect, test } from "vitest";
import { scratchRepository } from "@/lib/testing/git-repository";
import { scratchFolder } from "@/lib/testing/scratch";
import { KernelTree } from "./kernel-tree";

test("reads files as they were at a commit", async () => {
  const repository = scratchRepository();
  const first = repository.commit("Add", { "net/a b.c": "één\n" });
  repository.commit("Change", { "net/a b.c": "two\n" });
  const tree = await KernelTree.open(repository.folder);

  expect(await tree.resolveCommit(first.slice(0, 12))).toBe(first);
  expect(await tree.resolveCommit("v9.9")).toBeNull();
  expect(await tree.readFile("net/a b.c")).toBe("two\n");
  const names = ["HEAD:gone.c", "HEAD:net", "HEAD:../outside", "HEAD:a\nb", `${first}:net/a b.c`];
  expect(await tree.readBlobs(names)).toEqual([null, null, null, null, "één\n"]);
});

test("a revision is never taken as an option", async () => {
  const tree = await KernelTree.open(scratchRepository().folder);
  expect(await tree.resolveCommit("--all")).toBeNull();
  await expect(tree.git({ command: ["log"], revisions: ["--all"] })).rejects.toThrow("is not a git revision");
});

test("a folder without a repository is refused by name", async () => {
  const folder = scratchFolder();
  await expect(KernelTree.open(folder)).rejects.toThrow(`${folder} is not a usable git tree`);
});
