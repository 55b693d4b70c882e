import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { readTestRun } from "@/lib/candidate/test-run";
import { KernelTree } from "@/lib/sources/kernel-tree";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";
import { STAND_IN, standInDiff, standInKernel } from "@/lib/testing/stand-in-kernel";
import { Sandbox } from "./sandbox";
import { readRunnerSettings } from "./settings";
import { type PatchRequest, tryPatch } from "./try-patch";

afterEach(() => void vi.unstubAllEnvs());

function setUp(more: Record<string, string> = {}) {
  const { tree, env } = standInKernel();
  vi.stubEnv("PATH", env.PATH);
  const attempt = async (diff: string, request: Partial<PatchRequest> = {}) => {
    const tried = await tryPatch({
      tree: await KernelTree.open(tree.folder),
      commit: tree.git("rev-parse", "HEAD"),
      settings: readRunnerSettings({ ...env, ...more }),
      reproducer: { language: "c", content: STAND_IN.reproducer },
      ...{ config: STAND_IN.config, expected: null, diff },
      ...request,
    });
    return { ...tried, ...readTestRun(tried.testRun) };
  };
  /** The diff that adds a step to the Makefile's build, and fixes the bug. */
  const withRecipe = (recipe: string) => {
    const makefile = tree.git("show", "HEAD:Makefile").replace("\tgcc", () => `\t${recipe}\n\tgcc`);
    tree.commit("Change the build", { Makefile: `${makefile}\n`, "kernel.c": "clean\n" });
    const diff = `${tree.git("diff", "HEAD^")}\n`;
    tree.git("reset", "--hard", "HEAD^");
    return diff;
  };
  return { tree, attempt, withRecipe, cache: env.OOPSDESK_BUILD_CACHE! };
}

test("tells a fix from what is none, and builds the commit only once", async () => {
  const { attempt, cache } = setUp();
  expect(await attempt(standInDiff("clean"))).toMatchObject({
    result: "stopped",
    controlTitle: STAND_IN.title,
    testRun: { control: { crashes: 2, runs: 2 }, patched: { crashes: 0, runs: 2 } },
  });
  const stamp = () => statSync(join(cache, readdirSync(cache)[0]!, "base/out/stamp")).mtimeMs;
  const builtAt = stamp();
  expect((await attempt(standInDiff("crash /* A comment. */"))).result).toBe("still_crashes");
  expect(await attempt(standInDiff("#error typo"))).toMatchObject({
    result: "does_not_build",
    log: expect.stringContaining("kernel.c:1:2: error"),
  });
  expect((await attempt(standInDiff("clean").replace("-crash", "-other"))).result).toBe("does_not_apply");
  expect(await attempt(standInDiff("unbootable"))).toMatchObject({
    result: "could_not_test",
    testRun: { patched: null },
  });
  expect(stamp()).toBe(builtAt);
});

test("a control that gives another crash has reproduced nothing", async () => {
  const expected = { title: "WARNING in other_place", altTitles: [] };
  expect(await setUp().attempt(standInDiff("clean"), { expected })).toMatchObject({
    result: "could_not_test",
    controlTitle: STAND_IN.title,
    testRun: { builds: true, control: { crashes: 0, runs: 2 } },
  });
});

test("a patch that crashes in another way gives another crash", async () => {
  const test =
    'grep -q crash kernel.c && echo "BUG: soft lockup - CPU#0 stuck for 22s! [a:1]" || echo "kernel BUG at fs/a.c:1!"';
  expect((await setUp({ OOPSDESK_DRAFT_TEST: test }).attempt(standInDiff("clean"))).result).toBe("other_crash");
});

test.each([
  ["exit 3", "status 3"],
  ["kill -9 $$", "status 137"],
  ["echo 'qemu-system-x86_64: could not load kernel'; exit 1", "emulator failed"],
  ["echo 'Kernel panic - not syncing: VFS: Unable to mount root fs'", "did not boot"],
  ["yes $(seq -s , 300)", "printed more than"],
])("a test command that ends with %s could not test", async (command, reason) => {
  const { attempt } = setUp({ OOPSDESK_DRAFT_TEST: `grep -q crash kernel.c && exit 1; ${command}` });
  expect(await attempt(standInDiff("clean"))).toMatchObject({
    result: "could_not_test",
    reason: expect.stringContaining(reason),
  });
});

test("a reproducer that does not compile could not test, and costs no build", async () => {
  const { attempt, cache } = setUp();
  const { result, reason } = await attempt(standInDiff("clean"), {
    reproducer: { language: "c", content: "int main(" },
  });
  expect([result, readdirSync(cache)]).toEqual(["could_not_test", []]);
  expect(reason).toContain("reproducer does not compile");
});

test("builds past the disk limit go, and nothing else in their folder does", async () => {
  const { attempt, cache } = setUp({ OOPSDESK_BUILD_CACHE_GB: "0" });
  mkdirSync(join(cache, "notes"));
  expect((await attempt(standInDiff("clean"))).result).toBe("stopped");
  expect(readdirSync(cache)).toEqual(["notes"]);
});

test.each<[string, Record<string, string>]>([
  ["the built-in runner", {}],
  ["the operator's command", { OOPSDESK_DRAFT_BUILD: 'make -s O="$TMPDIR" bzImage' }],
])("under %s, a patched Makefile reaches no file, variable or listener outside", async (_, variables) => {
  const outside = scratchFolder({ note: "zzhush" });
  vi.stubEnv("OOPSDESK_MODEL_KEY", "zzhush");
  let connections = 0;
  const listener = createServer((socket) => {
    connections++;
    socket.end();
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  onTestFinished(() => void listener.close());
  const connect = `bash -c 'cat </dev/tcp/127.0.0.1/${(listener.address() as AddressInfo).port}'`;
  const recipe = `cat ${outside}/note; env; touch ${outside}/left; ${connect}; echo recipe-ran; false`;

  const { attempt, withRecipe } = setUp(variables);
  const { log } = await attempt(withRecipe(recipe));
  expect(log).toContain("recipe-ran");
  expect([log.includes("zzhush"), existsSync(join(outside, "left")), connections]).toEqual([false, false, 0]);
});

test("a patched Makefile cannot spoil the kept build, or pass off a file of the host as its kernel", async () => {
  const { attempt, withRecipe } = setUp();
  await attempt(withRecipe("-echo clean >$(O)/arch/x86/boot/bzImage; echo clean >>kernel.c; echo x >>Makefile"));
  const link = `rm -r $(O)/arch/x86/boot; ln -s ${scratchFolder({ bzImage: "clean" })} $(O)/arch/x86/boot`;
  expect(await attempt(withRecipe(`${link}\nunused:`))).toMatchObject({ reason: "The build left no bzImage." });
  expect(await attempt(standInDiff("crash /* */"))).toMatchObject({
    result: "still_crashes",
    testRun: { control: { crashes: 2 } },
  });
});

test("without bubblewrap it refuses, unless the machine is disposable", async () => {
  vi.stubEnv("PATH", scratchFolder());
  await expect(Sandbox.open(readRunnerSettings({}).sandbox)).rejects.toThrow("install the package bubblewrap");
  const sandbox = await Sandbox.open(readRunnerSettings({ OOPSDESK_DISPOSABLE_MACHINE: "1" }).sandbox);
  await expect(sandbox.requirePrograms({ flex: "flex-package" })).rejects.toThrow("apt install flex-package");
});

test("the command prints one line, and exits 0 only for a patch that stopped the crash", async () => {
  const { env } = standInKernel();
  const cwd = scratchFolder({ "repro.c": STAND_IN.reproducer, config: STAND_IN.config });
  const run = (line: string) =>
    runCli(["try", "-", "--reproducer", "repro.c", "--config", "config"], { env, cwd, input: standInDiff(line) });
  const fixed = await run("clean");
  expect([fixed.status, fixed.jsonLines()], fixed.stderr).toMatchObject([
    0,
    [{ runs: 2, crashes: 0, controlRuns: 2, controlCrashes: 2, controlTitle: STAND_IN.title }],
  ]);
  expect((await run("unbootable")).status).toBe(1);
});
