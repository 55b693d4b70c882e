import { expect, it } from "vitest";
import { scratchRepository } from "@/lib/testing/git-repository";
import { logCommits } from "./commit-log";
import { firstReleases } from "./kernel-history";
import { KernelTree } from "./kernel-tree";

it("walks a branched history with a wrong clock in slices of any size, and misses nothing", async () => {
  const { folder, git, commit } = scratchRepository();
  const on = (title: string, day: number) => commit(title, { [title]: "" }, `2025-01-${day}T00:00:00Z`);
  const [start, fork] = [on("start", 10), on("fork", 15)];
  on("main", 20);
  git("checkout", "--quiet", "-b", "side", fork);
  on("early", 11);
  on("side", 21);
  git("checkout", "--quiet", "main");
  git("merge", "--quiet", "--no-edit", "side");
  const tree = await KernelTree.open(folder);
  for (const slice of [1, 2, 3, 100]) {
    const titles = new Set<string>();
    for await (const commits of logCommits(tree, { revisions: [git("rev-parse", "HEAD"), `^${start}`] }, slice))
      for (const { title } of commits) titles.add(title);
    expect([...titles].sort()).toEqual(["early", "fork", "main", "side"]);
  }
});

it("names the first release of a commit, in the order of versions", async () => {
  const { folder, git, commit } = scratchRepository();
  const tags = ["v6.9", "v6.10-rc2", "v6.10-rc10", "v6.10", "v6.10.1", "v6.11-rc1"];
  const commits = [...tags, null].map((tag) => {
    const hash = commit(`for ${tag}`, {});
    if (tag) git("tag", tag);
    return { hash, committedAt: new Date("2026-01-01") };
  });
  const releases = await firstReleases(await KernelTree.open(folder), commits);
  expect(commits.map(({ hash }) => releases.get(hash))).toEqual([...tags, undefined]);
});
