import { STORIES, storyMail } from "@/lib/testing/bug-stories";
import { bugLines } from "@/lib/testing/crash-logs";
import { mboxText } from "@/lib/testing/mail";
import { violationsIn } from "./support/accessibility";
import { expect, ready, test, visit } from "./support/desk";

const [{ crash, fix, rival, words }] = STORIES;

test("goes from a pasted description to a fix and its rival, and answers by key", async ({ desk }) => {
  const { page, api, importText } = desk;
  await importText(bugLines([{ name: "a", ...crash, report: crash.text }]));
  await importText(mboxText([storyMail("ada", fix), storyMail("bo", rival, { from: "Bo Builder <bo@example.org>" })]));
  await expect
    .poll(() => api("POST", "/duplicates/nearest", { text: words.text }), { timeout: 60_000 })
    .toMatchObject({ waitingBugs: 0, waitingPatches: 0 });

  await visit(page, "/");
  await page.getByRole("combobox", { name: "Search" }).fill(words.text.replace("\n", " "));
  await page.getByRole("option").filter({ hasText: crash.title }).click();
  const fixes = page.getByRole("region", { name: "May already fix it" });
  await expect(fixes).toContainText("wombat_disconnect, in the free stack");
  await ready(page);
  await page.keyboard.press("d");
  await expect(fixes.getByRole("listitem")).toHaveCount(1);
  await page.keyboard.press("u");
  await expect(fixes.getByRole("listitem")).toHaveCount(2);

  await fixes.getByRole("link", { name: rival.title }).click();
  const rivals = page.getByRole("region", { name: "Others' patches for the same problem" });
  await expect(rivals.getByRole("figure")).toContainText(["wait_for_completion", "kref_put"]);
  await ready(page);
  expect(await violationsIn(page)).toEqual([]);
  await rivals.getByRole("button", { name: "Draft a reply" }).click();
  await expect(page.getByLabel("Mail text")).toHaveValue(/lore\.kernel\.org\/all\/ada@example\.org/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("s");
  await expect(rivals).toContainText("Same bug, says");
});
