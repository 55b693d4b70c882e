import { crashLog } from "@/lib/testing/crash-fixtures";
import { expect, test, visit } from "./support/desk";

test("an admin adds a noise frame, previews and applies it, and the cluster names its maintainers", async ({
  desk,
}) => {
  const { page } = desk;
  const { bugIds } = await desk.importText(crashLog("kasan-use-after-free"));
  await visit(page, "/import");
  await page.getByLabel("Files to import").setInputFiles("lib/subsystem/fixtures/few-sections.txt");
  await expect(page.getByText(/6 added/).first()).toBeVisible();

  await visit(page, "/settings/parsing");
  await page.getByLabel("Added noise frames").fill("lamp_set_*");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("The noise frames have changed.")).toBeVisible();
  await page.getByRole("button", { name: "Preview changes" }).click();
  await expect(page.getByRole("table", { name: "Changes" })).toContainText("Write in lamp_write", { timeout: 30_000 });
  await page.getByRole("button", { name: "Apply changes" }).click();
  await expect(page.getByText("1 bug renamed")).toBeVisible({ timeout: 30_000 });

  await visit(page, `/clusters/${bugIds[0]}`);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Write in lamp_write");
  await expect(page.getByText("lamp_set_level (an added noise frame)")).toBeVisible();
  await expect(page.getByRole("region", { name: "Maintainers" })).toContainText("Lamp Keeper <lamp@example.org>");
});
