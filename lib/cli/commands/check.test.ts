import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { DeskCheck } from "@/lib/desk-check/judge";
import { packageRoot } from "@/lib/installation";
import { scratchRepository } from "@/lib/testing/git-repository";
import { newFile } from "@/lib/testing/patches";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";

const COPIES = join(packageRoot(), "lib/desk-check/fixtures/five-near-copies.mbox");
const checkJson = async (args: string[], options = {}) =>
  (await runCli(["check", "--json", ...args], options)).jsonLines()[0] as DeskCheck;

test("returns a series with the signs of the SRv6 case, whoever wrote it", async () => {
  const run = await runCli(["check", "--json", COPIES]);
  const [check] = run.jsonLines() as DeskCheck[];
  expect(run.status).toBe(1);
  expect(check).toMatchObject({ rootMessageId: "tunnel-0@example.org", verdict: "return" });
  expect(check!.gates.map(({ name, status }) => `${name} ${status}`)).toEqual([
    "clones fail",
    "dead-code fail",
    "casts fail",
    "message-diff warn",
    "size pass",
    "uapi warn",
    "tests pass",
    "hidden-text pass",
  ]);
  const untagged = readFileSync(COPIES, "utf8")
    .replace(/^Assisted-by.*\n/gm, "")
    .replaceAll("Series Author <author", "Other <other");
  expect(await checkJson([], { input: untagged })).toEqual(check);
});

test("a clean patch exits 0 and is not called approved", async () => {
  const { status, stdout } = await runCli(["check", "-"], { input: newFile("net/a.c", "int x;") });
  expect(status).toBe(0);
  expect(stdout).toContain("Spec conformance, security, design and the truth of comments are unchecked.");
});

test("prints Patchwork checks on the patches that hold the evidence", async () => {
  const checks = (await runCli(["check", "--patchwork", COPIES])).jsonLines() as { context: string; state: string }[];
  expect(checks.filter(({ context }) => context === "oopsdesk-casts").map(({ state }) => state)).toEqual([
    "fail",
    "fail",
    "success",
  ]);
});

test("checks a git range or its patch against the tree, and sees a comment in a file left unchanged", async () => {
  const { folder, commit, git } = scratchRepository();
  commit("Start", { "net/a.c": "void flow_put(void)\n{\n}\n", "net/b.c": "\n/* Call flow_put() after. */\n" });
  commit("net: remove flow_put()", { "net/a.c": "" });
  const stale = [{ patch: null, file: "net/b.c", line: 2 }];
  expect((await checkJson(["HEAD~1..HEAD"], { cwd: folder })).gates[3]?.evidence).toMatchObject(stale);
  const input = `${git("format-patch", "-1", "--stdout")}\n`;
  expect((await checkJson(["--tree", folder, "-"], { input })).gates[3]?.evidence).toMatchObject(stale);
  expect((await runCli(["check", "HEAD..HEAD"], { cwd: folder })).stderr).toContain("holds no commits");
});

test("takes thresholds from a file, and names a broken one", async () => {
  const folder = scratchFolder({ "strict.json": '{"deadCode": {"fail": 1}}', "broken.json": "{" });
  const options = { input: newFile("net/a.c", "static int spare;"), cwd: folder };
  expect((await checkJson(["--thresholds", "strict.json"], options)).verdict).toBe("return");
  expect((await runCli(["check", "--thresholds", "broken.json"], options)).stderr).toContain("broken.json: ");
});
