import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bugLines, syzbotIdOf, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { mboxText, patchBody } from "@/lib/testing/mail";
import { expect, test, visit } from "./support/desk";

const tree = mkdtempSync(join(tmpdir(), "oopsdesk-tree-"));
test.use({ serverEnv: { OOPSDESK_KERNEL_TREE: tree } });
test.afterAll(() => rmSync(tree, { recursive: true }));

function git(day: string, ...args: string[]) {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_COMMITTER_DATE: `${day}T12:00:00Z` };
  return execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], {
    cwd: tree,
    env,
    encoding: "utf8",
  }).trim();
}

function release(day: string, title: string, tag: string) {
  git(day, "commit", "--allow-empty", "--message", title);
  git(day, "tag", tag);
  return git(day, "rev-parse", "HEAD");
}

const FIX = "widget: hold a reference";
const TITLE = "KASAN: slab-use-after-free Read in widget_read";

test("one bug, from its cause through a duplicate, a candidate and a fix to its recurrence", async ({
  desk: { page, importText },
}) => {
  git("2024-01-01", "init", "--quiet");
  const cause = release("2024-01-10", "widget: add a cache", "v6.8");
  const fix = release("2026-03-10", FIX, "v7.0");
  const timeline = page.getByRole("list", { name: "Timeline" });
  const lane = (kind: string) => timeline.getByRole("listitem").filter({ has: page.getByText(kind, { exact: true }) });

  const bug = { name: "widget_read", date: "2026-02-20", causeCommit: { hash: cause.slice(0, 12) } };
  const { bugIds } = await importText(bugLines([bug, { name: "widget_poll", date: "2026-02-24", dupOf: TITLE }]));
  const patch = patchBody(`Hold it.\n\nReported-by: syzbot+${syzbotIdOf("widget_poll")}@syzkaller.appspotmail.com`);
  await importText(
    mboxText(
      [1, 2].map((version) => ({
        id: `v${version}`,
        subject: `[PATCH v${version}] ${FIX}`,
        hour: 48 * version,
        body: patch,
      })),
    ),
  );
  await visit(page, `/clusters/${bugIds[1]}`);
  await expect(page).toHaveURL(new RegExp(`/clusters/${bugIds[0]}\\b`));
  await expect(lane("Duplicate")).toContainText("widget_poll");
  await expect(page.getByRole("region", { name: "Details" })).toContainText("Fix pending");
  await expect(page.getByRole("table", { name: "Candidates against bugs" }), "nothing was tested").toHaveCount(0);
  await lane("Candidate")
    .getByRole("link", { name: /Version 2/ })
    .click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(FIX);

  await importText(bugLines([{ ...bug, fixCommits: [{ title: FIX }], fixEvidence: "command" }]));
  await expect(async () => {
    await visit(page, `/clusters/${bugIds[0]}`);
    await expect(page.getByRole("region", { name: "Where is the fix?" })).toContainText("v7.0", { timeout: 500 });
  }).toPass({ timeout: 40_000 });
  const report = useAfterFreeLog("widget_read").replace("6.12.0", `7.0.0-g${fix.slice(0, 12)}`);
  await importText(JSON.stringify({ report, date: "2026-05-01" }));
  await expect(async () => {
    await visit(page, `/clusters/${bugIds[0]}`);
    await expect(lane("Came back")).toContainText("Regression", { timeout: 500 });
  }).toPass({ timeout: 40_000 });
  await expect(lane("Cause")).toContainText(/widget: add a cache.*2024-01-10 · first in v6\.8/);
  await expect(lane("Fix")).toContainText("first in v7.0");
  await expect(lane("Fix").getByRole("link").first()).toHaveAttribute("href", new RegExp(fix));

  await page.getByRole("button", { name: "Revealing date" }).click();
  await page.getByLabel("Revealed on").fill("2026-02-05");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("region", { name: "Lineage" })).toContainText("(D2): 15 days");

  await visit(page, "/?tab=back");
  await page.getByRole("link", { name: `${TITLE} (2)` }).click();
  await expect(lane("Earlier")).toContainText("Regression");
  await expect(page.locator("main header").first()).toContainText("Came back");
  await page.goto("about:blank");
  await visit(page, `/clusters/${bugIds[0]}#lineage`);
  await expect(timeline).toBeInViewport();
  await visit(page, "/lifetimes");
  await expect(page.getByRole("figure", { name: /^D2/ })).toContainText("n = 1 cluster");
});
