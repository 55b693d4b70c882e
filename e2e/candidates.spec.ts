import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { patchReply, startModelServer } from "@/lib/testing/model-server";
import { violationsIn } from "./support/accessibility";
import { expect, test, visit } from "./support/desk";

const KEY = "sk-test-0123456789";
const GUARD = `--- a/session.c
+++ b/session.c
@@ -21,2 +21,4 @@
 int session_last_id(void)
 {
+\tif (closing)
+\t\treturn -1;
`;

const drafting = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  serverEnv: async ({}, use) => {
    const tree = mkdtempSync(join(tmpdir(), "oopsdesk-e2e-"));
    cpSync("lib/drafting/fixtures/session-cache", tree, { recursive: true });
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], { cwd: tree });
    git("init", "--quiet");
    git("add", ".");
    git("commit", "--quiet", "--message", "Add sessions");
    const model = await startModelServer([
      "HYPOTHESIS 1: last_used outlives its session.",
      patchReply(1, "session: forget a closed session", "session.c", "\tfree(s);", "\tlast_used = NULL;\n\tfree(s);"),
    ]);
    await use({
      OOPSDESK_MODEL_URL: model.url,
      OOPSDESK_MODEL: "scripted",
      OOPSDESK_MODEL_KEY: KEY,
      OOPSDESK_KERNEL_TREE: tree,
      OOPSDESK_DRAFT_TEST: "grep -q 'last_used = NULL' session.c",
    });
    model.close();
    rmSync(tree, { recursive: true });
  },
});

drafting(
  "a maintainer drafts a rival to an agent's patch, judges both and takes one away",
  async ({ desk: { page, api, importText } }) => {
    const report = (text: string) => text.replaceAll("net/core/demo.c", "session.c");
    const { bugIds } = await importText(report(bugLines([{ name: "session_last_id" }])));
    const testRuns = [{ runs: 5, crashes: 0, controlRuns: 5, controlCrashes: 5 }];
    await api("POST", `/clusters/${bugIds[0]}/candidates`, {
      title: "session: <b>bail out</b>",
      patch: GUARD,
      model: "outside",
      testRuns,
    });
    await visit(page, `/clusters/${bugIds[0]}`);

    const guard = page.getByRole("article", { name: "session: <b>bail out</b>" });
    await expect(guard).toContainText("May only hide the crash");
    await page.keyboard.press("v");
    await expect(guard.getByLabel("Minutes spent")).toBeFocused();
    await guard.getByLabel("Minutes spent").fill("7");
    await guard.getByRole("button", { name: "Incorrect" }).click();
    await expect(guard).toContainText("7 min");
    await expect(guard).toContainText("Crash stopped");

    await page.getByRole("button", { name: "Draft a fix" }).click();
    await page.getByRole("button", { name: "Start drafting" }).click();
    const drafted = page.getByRole("article", { name: "session: forget a closed session" });
    await expect(drafted).toContainText("2,200 tokens", { timeout: 60_000 });
    await drafted.getByRole("button", { name: "Plausible" }).click();
    await expect(drafted).not.toContainText("Not judged");
    await api("POST", `/bugs/${bugIds[0]}/reproducers`, { text: "int main() {}", configText: "CONFIG_NET=y" });
    await drafted.getByRole("button", { name: "Test", exact: true }).click();
    await expect(page.getByRole("region", { name: "Test 1" })).toContainText("Crash stopped", { timeout: 60_000 });
    expect(await page.content()).not.toContain(KEY);
    expect(
      await violationsIn(page, { within: "#candidates", impacts: ["minor", "moderate", "serious", "critical"] }),
    ).toEqual([]);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      drafted.getByRole("link", { name: "Patch" }).click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toContain(
      `Reported-by: syzbot+${syzbotIdOf("session_last_id")}@`,
    );
    await drafted.getByRole("button", { name: "#syz test" }).click();
    await expect(page.getByLabel("Mail text")).toHaveValue(/^#syz test\n\ndiff --git/);

    await visit(page, "/models");
    await expect(
      page.getByRole("table", { name: "Models", exact: true }).getByRole("row", { name: /^outside/ }),
    ).toContainText(/1 of 1.*0 of 1.*0 of 1/);
  },
);

test("a flood of candidates is paged, and its older ones share a lane", async ({ desk }) => {
  const { page, api, importText } = desk;
  const { bugIds } = await importText(bugLines([{ name: "session_last_id" }]));
  for (let attempt = 1; attempt <= 8; attempt++) {
    const candidate = { title: `session: attempt ${attempt}`, patch: GUARD.replace("-1", `-${attempt}`) };
    await api("POST", `/clusters/${bugIds[0]}/candidates`, candidate);
  }
  await visit(page, `/clusters/${bugIds[0]}`);

  const panel = page.locator("#candidates");
  await expect(panel).toContainText("8 patches offered");
  await expect(panel.getByRole("article")).toHaveCount(6);
  await panel.getByRole("link", { name: "Next page" }).click();
  await expect(panel.getByRole("article")).toHaveText([/attempt 7/, /attempt 8/]);

  const lanes = page.getByRole("list", { name: "Timeline" }).getByRole("listitem");
  await expect(lanes.filter({ hasText: "2 earlier candidates" })).toHaveCount(1);
  await expect(lanes.filter({ hasText: "session: attempt" })).toHaveCount(6);
});
