import { gzipSync } from "node:zlib";
import { bugLines } from "@/lib/testing/crash-logs";
import { sampleDiff } from "@/lib/testing/mail";
import { createFirstAccount, expect, ready, test, visit } from "./support/desk";

const MARKUP = '<img src=x onerror="window.wasRun=1">';

const BUGS = bugLines([
  ...Array.from({ length: 110 }, (_, index) => ({ name: `filler_${index}`, date: "2024-06-01", subsystems: ["usb"] })),
  { name: "widget_read", subsystems: ["net"] },
  { name: "widget_poll", subsystems: ["net"], title: `WARNING in widget_poll ${MARKUP}`, date: "2025-03-05" },
]);

test.use({ serverEnv: {} });

test("from a file of crashes to a review-cost chart", async ({ page, server }) => {
  await test.step("the one-time link makes the first account", async () => {
    await visit(page, "/clusters");
    await expect(page.getByRole("heading", { name: "No account yet" })).toBeVisible();
    await createFirstAccount(page, server);
    await expect(page.getByRole("heading", { name: "Get your list and your crashes in" })).toBeVisible();
  });

  await test.step("a file imports with a progress bar, and a second time adds nothing", async () => {
    await page.getByRole("link", { name: "Import files" }).click();
    const file = { name: "bugs.jsonl.gz", mimeType: "application/gzip", buffer: gzipSync(`${BUGS}{"report":\n`) };
    await page.getByLabel("Files to import").setInputFiles(file);
    await expect(page.getByRole("progressbar")).toBeVisible();
    await expect(page.getByText("112 added, 0 unchanged, 1 rejected.")).toBeVisible({ timeout: 90_000 });
    await expect(page.getByRole("region", { name: "This import" })).toContainText(
      "bugs.jsonl.gz:113: The JSON is cut short.",
    );
    await page.getByLabel("Files to import").setInputFiles(file);
    await expect(page.getByText("0 added, 112 unchanged, 1 rejected.")).toBeVisible();
  });

  const rows = page.getByRole("table", { name: "Clusters" }).locator("tbody tr");
  await test.step("the table pages, sorts and filters through the address", async () => {
    await page.getByRole("link", { name: "Browse clusters" }).click();
    await page.getByRole("link", { name: "Next page" }).click();
    await expect(page.getByText("51–100 of 112")).toBeVisible();
    await page.getByRole("link", { name: "Last seen" }).click();
    await expect(rows.first()).toContainText(MARKUP);
    await page.getByLabel("Subsystem", { exact: true }).fill("net");
    await expect(rows).toHaveCount(2);
    await expect(page).toHaveURL(/sort=lastSeen.*subsystem=net/);
  });

  const bugs = page.getByRole("table", { name: "Bugs" }).locator("tbody tr");
  await test.step("a cluster shows its stack, and takes a duplicate and gives it back", async () => {
    await page.getByRole("link", { name: /in widget_read/ }).click();
    const stack = page.getByRole("region", { name: "Stack" });
    await expect(stack.getByRole("listitem").filter({ hasText: "← blamed" })).toContainText("widget_read");
    await expect(stack).toContainText("demo_sendmsg_destroy");

    await page.getByRole("button", { name: "Mark duplicate" }).click();
    await page.getByLabel("Find the other cluster").fill("widget_poll");
    await page.getByRole("button", { name: "Record decision" }).click();
    await expect(bugs).toHaveCount(2);
    await expect(bugs.last()).toContainText("Test Admin marked it as a duplicate");
    await page.getByRole("button", { name: "Undo a merge" }).click();
    await expect(bugs).toHaveCount(1);
    await expect(page.getByRole("region", { name: "History" })).toContainText("undid a merge");
  });

  await test.step("a pasted diff becomes a candidate, with what it cost to make", async () => {
    await page.getByRole("button", { name: "Attach a patch" }).click();
    const form = page.getByRole("dialog");
    await form.getByLabel("Diff").fill(sampleDiff("net/widget/core.c", `hold(widget); /* ${MARKUP} */`));
    await form.getByLabel("Title").fill("widget: hold a reference");
    await form.getByLabel("Model").fill("some-model");
    await form.getByLabel("Input tokens").fill("120000");
    await form.getByLabel("Output tokens").fill("4000");
    await form.getByLabel("Minutes").fill("12");
    await form.getByRole("button", { name: "Attach" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("widget: hold a reference");
    await expect(page.getByText(`hold(widget); /* ${MARKUP} */`)).toBeVisible();
    await ready(page);
  });

  await test.step("a review's minutes reach the series' cost and the subsystem's burden", async () => {
    await page.getByLabel("Outcome").selectOption("changes_requested");
    await page.getByLabel("Time spent").fill("1h30");
    await page.getByRole("button", { name: "Finish review" }).click();
    await expect(page.getByLabel("Time spent")).toHaveValue("");
    await expect(page.getByText("1 of 1 patch reviewed")).toBeVisible();
    await page.getByRole("link", { name: /^Cost/ }).click();
    await expect(page.getByRole("region", { name: "Cost" })).toContainText("1 : 7.5");

    await page.getByRole("link", { name: "Review burden" }).first().click();
    const chart = page.getByRole("figure", { name: "Review hours by subsystem" });
    await expect(chart.getByRole("link", { name: "net 1.5 h" })).toBeVisible();
  });

  expect(await page.evaluate(() => "wasRun" in window)).toBe(false);
});
