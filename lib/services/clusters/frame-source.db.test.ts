import { afterEach, expect, test, vi } from "vitest";
import { sourceLineUrl } from "@/lib/identity/outside-urls";
import { apiAs } from "@/lib/testing/api";
import { demoCluster } from "@/lib/testing/candidates";
import { testDatabase } from "@/lib/testing/database";
import { scratchRepository } from "@/lib/testing/git-repository";
import { findReport } from "./reports";

const db = testDatabase();

afterEach(() => void vi.unstubAllEnvs());

test("a frame opens its lines at the commit that crashed, with the commit that last changed them", async () => {
  const { id } = await db.report.findFirstOrThrow({ where: { bugId: await demoCluster(db) } });
  const { file = "", line = 0 } = (await findReport(db, id))!.crash!.stacks[0]!.frames.find(({ blamed }) => blamed)!;
  const source = (code: string) => ({ [file]: `${"\n".repeat(line - 1)}${code}\n` });
  const tree = scratchRepository();
  tree.commit("Start", { ...source("first();"), "secret.c": "hidden\n" });
  const cause = tree.commit("Break it", source("broken();"));
  const crashed = tree.commit("Go on", {});
  tree.commit("Mend it", source("mended();"));
  vi.stubEnv("OOPSDESK_KERNEL_TREE", tree.folder);
  const api = await apiAs(db, "viewer");
  const read = async () => (await api("GET", `/reports/${id}/source?file=${file}&line=${line}`)).json();

  expect(await read()).toMatchObject({ isExact: false, text: expect.stringContaining("mended") });
  await db.report.update({ where: { id }, data: { kernelCommit: crashed.slice(0, 12) } });
  expect(await read()).toMatchObject({
    isExact: true,
    text: expect.stringContaining("broken"),
    lineChange: { hash: cause, title: "Break it" },
  });
  expect((await api("GET", `/reports/${id}/source?file=secret.c&line=1`)).status).toBe(404);
});

test.each([
  ["upstream", "0123456789ab", null, "torvalds/linux.git/tree/fs/a.c?id=0123456789ab#n7"],
  ["https://github.com/some/linux.git next", "0123456789ab", null, "github.com/some/linux/blob/0123456789ab/fs/a.c#L7"],
  [null, null, "6.12.3", "stable/linux.git/tree/fs/a.c?h=v6.12.3#n7"],
  [null, null, "6.11.0-rc5-syzkaller", "stable/linux.git/tree/fs/a.c?h=v6.11-rc5#n7"],
  [null, null, null, "torvalds/linux.git/tree/fs/a.c#n7"],
])("without a tree, links to the web: %s %s %s", (kernelRepository, kernelCommit, kernelVersion, end) => {
  expect(sourceLineUrl({ kernelRepository, kernelCommit, kernelVersion }, { file: "fs/a.c", line: 7 })).toContain(end);
});
