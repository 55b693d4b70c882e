import { mboxText } from "@/lib/testing/mail";
import { seriesMails } from "@/lib/testing/reviewed-series";
import { expect, ready, test, visit } from "./support/desk";

test("a review is written and finished by keyboard, and outlasts a reload", async ({ desk }) => {
  const { page } = desk;
  await desk.importText(mboxText(seriesMails("widget", "net: widget: free it", 2)));
  const { items } = (await desk.api("GET", "/series")) as { items: { id: number }[] };
  await visit(page, `/series/${items[0]!.id}`);

  await page.keyboard.press("Shift+N");
  await page.keyboard.type("cWhy not keep <this>?");
  await page.keyboard.press("Tab");
  await page.keyboard.press("h");
  const saved = page.waitForResponse((reply) => reply.request().postData()?.includes('"high"') === true);
  await page.keyboard.press("Escape");
  await saved;
  await page.reload();
  await ready(page);
  await expect(page.getByRole("button", { name: /Draft high finding Why not keep <this>\?/ })).toBeVisible();

  await expect(page.getByLabel("Time spent")).toHaveAttribute("placeholder", /by the clock/);
  await page.keyboard.press("r");
  await page.keyboard.press("Enter");
  const dialog = page.getByRole("dialog", { name: "1 reply to send" });
  await expect(dialog.getByLabel("Mail text")).toHaveValue(/\n> -.*\n\nWhy not keep <this>\?\n$/);
  await page.keyboard.press("Escape");
  await expect(page.getByText(/1 comment. Not seen on the list yet/)).toBeVisible();
  expect(await desk.api("GET", `/postings/${items[0]!.id}/reviews`)).toMatchObject({
    reviews: [{ outcome: "changes_requested", minutes: expect.any(Number), patchNumbers: [1] }],
  });
});
