import { bugLines } from "@/lib/testing/crash-logs";
import { mboxText, patchBody, REVIEWER, sampleDiff } from "@/lib/testing/mail";
import { expect, ready, test, visit } from "./support/desk";

const MARKUP = "<img src=x onerror=alert(1)>";
const SECOND_DIFF = sampleDiff("net/widget/queue.c");

const FIRST_VERSION = mboxText([
  { id: "c", subject: "[PATCH 0/2] widget: fix leaks" },
  { id: "p1", subject: "[PATCH 1/2] widget: free on close", under: ["c"] },
  { id: "p2", subject: "[PATCH 2/2] widget: free the queue", under: ["c"], body: patchBody("Why.", SECOND_DIFF) },
  {
    id: "r",
    subject: "Re: [PATCH 1/2] widget: free on close",
    under: ["c", "p1"],
    hour: 3,
    body: `Use put. ${MARKUP}\n\nAcked-by: ${REVIEWER}\n`,
  },
  {
    id: "tag",
    subject: "Re: [PATCH 1/2] widget: free on close",
    under: ["c", "p1"],
    hour: 4,
    body: `Tested-by: ${REVIEWER}\n`,
  },
]);

const RETITLED_VERSION = mboxText([
  { id: "d", subject: "[PATCH RESEND 0/2] widget: mend reference counts", hour: 48 },
  {
    id: "q1",
    subject: "[PATCH RESEND 1/2] widget: free on close",
    under: ["d"],
    hour: 48,
    body: patchBody(undefined, sampleDiff(undefined, "put(widget);")),
  },
  {
    id: "q2",
    subject: "[PATCH RESEND 2/2] widget: free the queue",
    under: ["d"],
    hour: 48,
    body: patchBody("Why.", SECOND_DIFF),
  },
  {
    id: "done",
    subject: "Re: [PATCH RESEND 0/2] widget: mend reference counts",
    under: ["d"],
    hour: 50,
    body: "Applied, thanks!\n",
  },
]);

test("a maintainer reads a series, joins its next version, and attaches a rival patch", async ({ desk }) => {
  const { page, importText } = desk;
  await visit(page, "/series");
  await expect(page.getByText("No patch series yet")).toBeVisible();

  await importText(FIRST_VERSION);
  await visit(page, "/series");
  await expect(page.getByRole("row", { name: /widget: fix leaks/ })).toContainText("1 of 2");
  await page.getByRole("link", { name: "widget: fix leaks" }).click();
  const firstPatch = page.getByRole("region", { name: "1/2 widget: free on close" });
  await expect(firstPatch.locator("[data-kind=added]")).toHaveText("+\tkfree(widget);");
  await expect(firstPatch).toContainText(`Acked-by: ${REVIEWER} from a reply`);
  await ready(page);
  await page.setViewportSize({ width: 1360, height: 500 });
  await expect(page.getByText("No dead code found."), "gates that found nothing are folded").toBeHidden();
  await page.keyboard.press("j");
  await expect.poll(async () => (await firstPatch.boundingBox())?.y).toBeLessThan(100);
  await page.keyboard.press("2");
  await expect(page.getByRole("region", { name: "On patch 1/2" })).toContainText(MARKUP);
  await expect(page.getByText(MARKUP)).toBeVisible();
  await expect(page.getByText(`Tested-by: ${REVIEWER}`), "a bare tag is folded").toBeHidden();

  await importText(RETITLED_VERSION);
  await page.reload();
  await ready(page);
  const versions = page.getByRole("region", { name: "Versions" });
  await versions.getByRole("button", { name: "Join it" }).click();
  await expect(page.getByText("A later version replaced this one")).toBeVisible();
  await page.keyboard.press("]");
  await expect(page.getByRole("region", { name: "About this version" })).toContainText("Accepted");
  await expect(page.getByRole("region", { name: "Fate" })).toContainText("Applied, thanks!");
  await page.getByRole("link", { name: "Changes" }).click();
  await expect(page.getByText("1 changed, 1 unchanged")).toBeVisible();
  await expect(page.locator("[data-kind=added]")).toHaveText("+ +\tput(widget);");
  await versions.getByRole("button", { name: "Part this one" }).click();
  await expect(page.getByText("No earlier version to compare with")).toBeVisible();
  await page.getByRole("status").getByRole("button", { name: "Undo" }).click();
  await expect(versions).toContainText("Superseded");

  const { bugIds } = await importText(bugLines([{ name: "widget" }]));
  await page.getByRole("button", { name: "Link a cluster" }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Link / })
    .click();
  await expect(page.getByRole("region", { name: "Candidate fix of" })).toContainText("Fixed");

  await visit(page, `/clusters/${bugIds[0]}`);
  await page.keyboard.press("a");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Diff", { exact: true }).fill("not a diff");
  await dialog.getByLabel("Model").fill("model-1");
  await dialog.getByLabel("Minutes").fill("12");
  await dialog.getByRole("button", { name: "Attach", exact: true }).click();
  await expect(dialog.getByRole("alert")).toContainText("holds no diff");
  await dialog.getByLabel("Diff", { exact: true }).clear();
  const buffer = Buffer.from(`widget: a rival fix\n\n${sampleDiff(undefined, "drop(widget);")}`);
  await dialog.getByLabel("Or patch files").setInputFiles({ name: "rival.diff", mimeType: "text/plain", buffer });
  await dialog.getByRole("button", { name: "Attach", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("widget: a rival fix");
  await page.getByRole("link", { name: "Cost", exact: true }).click();
  await expect(page.getByRole("region", { name: "Cost", exact: true })).toContainText("12 min");
});
