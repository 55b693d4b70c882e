import { readFileSync } from "node:fs";
import { mboxText, patchBody, sampleDiff } from "@/lib/testing/mail";
import { sashikoMail, seriesMails } from "@/lib/testing/reviewed-series";
import { expect, ready, test, visit } from "./support/desk";

const MAILBOX = mboxText([
  ...seriesMails("widget", "net: widget: free it", 2),
  sashikoMail("widget-1", ["[High] The `widget` is freed twice on close.", "[Low] The lock is <b>never</b> taken."]),
  {
    id: "reply",
    subject: "Re: [PATCH 1/2] net: widget: free it",
    under: ["widget-0", "widget-1"],
    hour: 30,
    body: "Close frees the widget twice.\n",
  },
]);

test("a maintainer checks an AI's claims, logs a review and reads what it cost", async ({ desk }) => {
  const { page } = desk;
  const figure = (label: string) => page.locator("dl > div").filter({ has: page.getByText(label, { exact: true }) });
  await desk.importText(MAILBOX);
  await desk.api("PATCH", "/account", { addresses: ["rex@example.org"] });
  const { items } = (await desk.api("GET", "/burden/series")) as { items: { id: number }[] };
  const series = `/series/${items[0]!.id}`;

  await test.step("text selected in a reply becomes a finding", async () => {
    await visit(page, `${series}?tab=discussion`);
    await page.locator("[data-reply]").getByText("Close frees the widget twice.").selectText();
    await page.getByRole("button", { name: "Make a finding" }).click();
    await page.getByLabel("Blocker").check();
    await page.getByRole("button", { name: "Add finding" }).click();
    await expect(page.getByText("3 findings, 1 blocker, 2 unverified AI claims")).toBeVisible();
    await expect(page.getByRole("list", { name: "Findings" })).toContainText("Rex Reviewer");
  });

  await test.step("one key gives each claim its verdict", async () => {
    const findings = page.getByRole("list", { name: "Findings" });
    await expect(findings.locator("code")).toHaveText("widget");
    await expect(findings.getByRole("link", { name: "patch 1" }).first()).toHaveAttribute("href", /#patch-1/);
    await page.keyboard.press("j");
    await expect(page.getByLabel("Time spent checking")).toBeVisible();
    await page.keyboard.press("s");
    await expect(page.getByRole("dialog").getByRole("button", { name: "Close frees the widget" })).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(findings.getByText("Same as a human finding")).toBeVisible();
    await expect(findings.getByRole("button", { expanded: true })).toHaveText("The lock is <b>never</b> taken.");
    await page.getByLabel("Time spent checking").fill("10");
    await page.keyboard.press("Enter");
    await page.keyboard.press("x");
    await expect(page.getByText("3 findings, 1 blocker.")).toBeVisible();
  });

  await test.step("typed time wins over the clock", async () => {
    await visit(page, `${series}?tab=cost`);
    await expect(page.getByRole("region", { name: "Cost" })).toContainText("4 changed lines in 1 version took");
    await page.getByLabel("Outcome").selectOption("start_over");
    await page.getByLabel("Time spent").fill("a while");
    await page.getByRole("button", { name: "Finish review" }).click();
    await expect(page.getByText('"a while" is not a length of time')).toBeVisible();
    await page.getByLabel("Time spent").fill("1h50");
    await page.route("**/reviews", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await page.getByRole("button", { name: "Finish review" }).click();
    await expect(page.getByText("The server did not answer.")).toBeVisible();
    await page.getByRole("button", { name: "Finish review" }).click();
    await expect(page.getByText("Start over · 1 h 50 min")).toHaveCount(1);
  });

  await test.step("a generation cost gives a ratio", async () => {
    await page.getByRole("button", { name: "Add a cost" }).click();
    await page.getByRole("dialog").getByLabel("Time", { exact: true }).fill("12");
    await page.getByRole("button", { name: "Add cost" }).click();
    await expect(page.getByText("12 min of writing took 2 h of review: 1 : 10.")).toBeVisible();
  });

  await test.step("the AI reviewer's record and its debunked finding", async () => {
    await visit(page, "/ai-review");
    await expect(figure("Overlap with people")).toContainText("100%");
    await expect(figure("Unique findings wrong")).toContainText("1 of 1 were false");
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "1 debunked finding" }).click();
    expect(JSON.parse(readFileSync(await (await download).path(), "utf8")).claim.severity).toBe("low");
  });

  await test.step("a burden chart gives its CSV and leads to its rows", async () => {
    await visit(page, "/burden");
    await expect(page.getByRole("list", { name: "Summary" })).toContainText("took 12 min to write and 2 h to review");
    const chart = page.getByRole("figure", { name: "Review hours by subsystem" });
    const download = page.waitForEvent("download");
    await chart.getByRole("link", { name: "CSV" }).click();
    expect(readFileSync(await (await download).path(), "utf8")).toMatch(/^net,2(\.0\d+)?,1\r$/m);
    await chart.getByText("Table").click();
    await expect(chart.getByRole("rowheader")).toHaveText("net");
    await chart.getByRole("link", { name: "net 2 h" }).click();
    await expect(page.getByRole("heading", { name: "Review burden: net" })).toBeVisible();
    await ready(page);
    await page.locator(".recharts-bar-rectangle path").first().click();
    await expect(page.getByRole("row", { name: "net: widget: free it" })).toContainText("Not merged");
  });

  await test.step("a mark names its series, and opens it", async () => {
    await visit(page, "/burden");
    const mark = page.getByRole("figure", { name: "Generation against review" }).locator("svg svg");
    await mark.hover();
    await expect(page.getByRole("tooltip")).toContainText("net: widget: free it");
    await mark.click();
    await expect(page).toHaveURL(/tab=cost$/);
  });

  await test.step("the brief prints on one page", async () => {
    await visit(page, "/burden/brief");
    await expect(page.locator(".recharts-bar-rectangle path")).toHaveCount(2);
    const pdf = await page.pdf({ format: "Letter", margin: { top: "1cm", bottom: "1cm", left: "1cm", right: "1cm" } });
    expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(1);
  });
});

test("the burden table shows its first subsystems, and the rest on request", async ({ desk: { page, importText } }) => {
  const folders = "btrfs ceph erofs ext4 f2fs fat fuse gfs2 hfs jfs nfs nilfs2 ocfs2 xfs".split(" ");
  const patches = folders.map((name) => ({
    id: name,
    subject: `[PATCH] ${name}: free it`,
    body: patchBody("Why.", sampleDiff(`fs/${name}/inode.c`)),
  }));
  await importText(mboxText(patches));
  await visit(page, "/burden/subsystems/all?aiDisclosed=false");
  const subsystems = page.getByRole("table", { name: "Burden by subsystem" }).getByRole("link");
  await expect(subsystems).toHaveCount(12);
  await page.getByRole("link", { name: "Show all 14" }).click();
  await expect(subsystems).toHaveCount(14);
  await expect(page).toHaveURL(/aiDisclosed=false/);
});
