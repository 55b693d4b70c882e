import { bugLines } from "@/lib/testing/crash-logs";
import { driverBug, UNRELATED_BUGS } from "@/lib/testing/similar-crashes";
import { expect, ready, test, visit } from "./support/desk";

const pairs = ["wombat", "numbat", "bilby", "quoll", "dingo"].flatMap((driver, year) => [
  driverBug(driver, "read", `${2022 + year}-09-01`),
  driverBug(driver, "poll", `${2022 + year}-09-02`),
]);

test("fast keys all count, Back shows what is so now, and filters follow the address", async ({ desk }) => {
  const { page, api, importText } = desk;
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await importText(bugLines([...UNRELATED_BUGS, ...pairs]));
  await expect.poll(() => api("GET", "/suggestions"), { timeout: 60_000 }).toMatchObject({ total: 5, waitingBugs: 0 });

  await test.step("Compare", async () => {
    await visit(page, "/compare");
    await press("d", "s", "s", "s");
    await expect(page.getByText("1 to go")).toBeVisible();
    await ready(page);
    await page.getByRole("link", { name: "Open the cluster" }).click();
    await page.waitForURL(/clusters/);
    await ready(page);
    // An answer has its two bugs compared again, and the count ends in "+" until that is done.
    await expect.poll(() => api("GET", "/suggestions"), { timeout: 60_000 }).toMatchObject({ waitingBugs: 0 });
    await page.goBack();
    await expect(page.getByText("1 to go")).toBeVisible();
    expect(await api("GET", "/suggestions")).toMatchObject({ total: 1 });
  });

  await test.step("a dialog takes Enter twice, and the cursor outlasts Back", async () => {
    await visit(page, "/clusters");
    await press("j", "x", "j", "x", "m", "Enter", "Enter", "Enter");
    await expect(page.getByText("Merged 2 clusters.")).toBeVisible();
    await visit(page, "/clusters");
    await press("j", "j");
    const title = await page.locator(":focus").innerText();
    await press("Enter");
    await page.waitForURL(/clusters\/\d/);
    await ready(page);
    await page.goBack();
    await expect(page.locator(":focus")).toHaveText(title);
  });

  await test.step("filters", async () => {
    await visit(page, "/clusters?from=2026-13-45");
    await expect(page.getByText("Not valid, and so left out: from=2026-13-45.")).toBeVisible();
    await page.getByLabel("Came back").check();
    await page.waitForURL(/=true/);
    await page.reload();
    await ready(page);
    await page.getByLabel("Came back").uncheck();
    await page.waitForURL((url) => !url.search.includes("=true"));
    await page.getByRole("link", { name: /^Fixed/ }).click();
    await page.waitForURL(/status=fixed/);
    await expect(page.getByLabel("Came back")).not.toBeChecked();
  });
});
