import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { PATCH_TITLES, patchMail, pullRequestMail } from "@/lib/testing/fates";
import { mboxText } from "@/lib/testing/mail";
import { expect, ready, test, visit } from "./support/desk";

const [FREE, CACHE, COUNT] = PATCH_TITLES as [string, string, string];

test("a fix is followed into a pull request, and silent series are settled in bulk", async ({
  desk: { page, importText },
}) => {
  const { bugIds } = await importText(bugLines([{ name: "alpha" }]));
  const reported = `Reported-by: syzbot+${syzbotIdOf("alpha")}@syzkaller.appspotmail.com`;
  const patches = [
    patchMail("a", "PATCH", FREE, {}, reported),
    patchMail("b", "PATCH", CACHE),
    patchMail("c", "PATCH", COUNT),
  ];
  await importText(mboxText([...patches, pullRequestMail("pull", [FREE])]));

  await visit(page, `/clusters/${bugIds[0]}`);
  const step = page
    .getByRole("region", { name: "Where is the fix?" })
    .getByRole("listitem")
    .filter({ hasText: "Pull request" });
  await step.getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("widget fixes");
  await page.getByRole("region", { name: "Fate" }).getByRole("link", { name: FREE }).click();
  await expect(page.getByRole("region", { name: "Fate" })).toContainText("Merged: in a pull request");

  await visit(page, "/series?state=waiting");
  const rows = page.getByRole("table", { name: "Series" }).locator("tbody tr");
  await expect(rows).toHaveCount(2);
  await page.getByLabel("Select all").check();
  await page.getByRole("button", { name: "Set fate" }).click();
  await page.getByRole("dialog").getByLabel("Fate").selectOption("not_merged");
  await page.getByRole("button", { name: "Set the fate" }).click();
  await expect(page.getByText("No series matches")).toBeVisible();
  await ready(page);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(rows).toHaveCount(2);
});
