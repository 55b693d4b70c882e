import { readFileSync } from "node:fs";
import { violationsIn } from "./support/accessibility";
import { expect, ready, test, visit } from "./support/desk";

test("a maintainer reads the evidence, overrules a gate, returns the series and tunes the thresholds", async ({
  desk,
}) => {
  const { page } = desk;
  await desk.importText(readFileSync("lib/desk-check/fixtures/five-near-copies.mbox", "utf8"));
  await visit(page, "/series");
  await page.getByRole("link", { name: /tunnel: add mobile behaviours/ }).click();
  const panel = page.getByRole("region", { name: "Desk check" });
  await expect(panel.getByText("Return", { exact: true })).toBeVisible();
  await ready(page);
  await expect(panel).toContainText("Spec conformance, security, design and the truth of comments are unchecked");
  await expect(panel).toContainText("Too little history");

  await panel
    .getByRole("listitem")
    .filter({ hasText: "of tunnel_input_gtp6_d()" })
    .getByRole("button", { name: "Side by side" })
    .click();
  await expect(
    panel.getByRole("table", { name: "The copies side by side" }).locator("mark").filter({ hasText: "4" }),
  ).toBeVisible();
  expect(await violationsIn(page, { within: "#desk-check" })).toEqual([]);

  const casts = panel.getByRole("group", { name: "casts" });
  const finding = page.getByText("(void)flags only silences a warning");
  await expect(finding, "each is in the panel and in the diff").toHaveCount(4);
  await casts.getByRole("button", { name: "Overrule" }).click();
  await page.getByLabel("Reason").fill("House style.");
  await page.getByRole("dialog").getByRole("button", { name: "Overrule" }).click();
  await expect(casts).toContainText(/Overruled by Test Admin on .*: House style\./);
  await expect(finding).toHaveCount(2);

  await page.keyboard.press("b");
  const dialog = page.getByRole("dialog", { name: "Return to sender" });
  await expect(dialog).toContainText("Recorded as “Desk rejected”");
  await expect(dialog.getByLabel("Mail text")).toHaveValue(/net\/ipv6\/tunnel_encap\.c:3/);
  await dialog.getByLabel("Mail text").fill("Please share one routine.");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    dialog.getByRole("link", { name: "Save as .eml" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(
    /In-Reply-To: <tunnel-0@example\.org>.*Please share one routine\./s,
  );
  await dialog.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("The outcome is withdrawn.")).toBeVisible();

  await visit(page, "/settings/desk-check?subsystem=net");
  const preview = page.getByRole("region", { name: "Preview" });
  await expect(preview).toContainText("1 would be returned");
  for (const figure of ["Repeated share of added code, %", "Copies of one routine", "Pieces of dead code"]) {
    await page.getByLabel(`${figure}: Return from`).fill("");
  }
  await expect(preview).toContainText("0 (now 1) would be returned");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Set by Test Admin")).toBeVisible();
  await expect(preview).toContainText("0 would be returned");
});
