import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { mboxText, patchBody } from "@/lib/testing/mail";
import { driverBug, UNRELATED_BUGS } from "@/lib/testing/similar-crashes";
import { expect, ready, test, visit } from "./support/desk";

const pair = [driverBug("wombat", "read", "2025-01-01"), driverBug("wombat", "poll", "2025-01-02")].map((bug) => ({
  ...bug,
  subsystems: ["hams"],
}));
const BUGS = bugLines([
  ...UNRELATED_BUGS,
  ...pair,
  ...["noise_a", "noise_b", "later"].map((name, index) => ({
    name,
    date: `2025-06-0${9 - index}`,
    subsystems: ["hams"],
  })),
  { name: "again", title: "WARNING in again (2)", subsystems: ["hams"] },
]);
const PATCH = mboxText([
  {
    id: "fix",
    subject: "[PATCH] wombat: hold the lock",
    body: patchBody(`Hold it.\n\nReported-by: syzbot+${syzbotIdOf("wombat_read")}@syzkaller.appspotmail.com`),
  },
]);

test("a maintainer triages the inbox by keyboard alone", async ({ desk: { page, api, importText } }) => {
  await importText(BUGS);
  await importText(PATCH);
  await expect.poll(() => api("GET", "/inbox"), { timeout: 60_000 }).toMatchObject({ waitingBugs: 0 });
  await visit(page, "/");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tab = (name: string) => page.getByRole("navigation", { name: "Inbox" }).getByRole("link", { name });
  const expectCount = (name: string, count: number) => expect(tab(name)).toHaveText(`${name}${count}`);
  const dialog = page.getByRole("dialog");

  await test.step("? lists the keys, and f narrows the inbox and points out a misspelt subsystem", async () => {
    await press("?");
    await expect(dialog).toContainText("Snooze a week");
    await press("Escape", "f");
    await expect(dialog.getByLabel("Subsystems")).toBeFocused();
    await page.keyboard.type("hams, blutooth\n");
    await expect(page.getByRole("status")).toContainText("no crash here is in blutooth.");
    await expectCount("New", 4);
    await expectCount("Came back", 1);
  });

  await test.step("two rows are closed in one previewed action, which u takes back", async () => {
    const close = async () => {
      await press("e");
      await expect(dialog.getByLabel("Status")).toBeFocused();
      await press("Tab");
      await page.keyboard.type("fuzzer noise\n");
      await expect(dialog.getByRole("list", { name: "What will change" }).getByRole("listitem")).toHaveText([
        /noise_a/,
        /noise_b/,
      ]);
      await expect(dialog.getByRole("button", { name: "Apply to 2 clusters" })).toBeEnabled();
      await press("Enter");
      await expectCount("New", 2);
    };
    await press("j", "x", "j", "x");
    await close();
    await press("u");
    await expectCount("New", 4);
    await press("k", "k", "k", "x", "j", "x");
    await close();
  });

  await test.step("the cursor has moved on, and z snoozes that row", async () => {
    await expect(page.getByRole("link", { name: /in later/ })).toBeFocused();
    await press("z");
    await expectCount("Snoozed", 1);
    await expectCount("New", 1);
  });

  await test.step("a likely duplicate is opened and merged", async () => {
    await press("3");
    await expect(page.getByRole("list", { name: "Likely duplicates" })).toContainText("wombat_poll");
    await press("j", "Enter");
    await expect(page.getByRole("region", { name: "Pair" })).toContainText("wombat_poll");
    await ready(page);
    await press("s");
    await expect.poll(() => api("GET", "/clusters?q=wombat_poll")).toMatchObject({ items: [{ bugCount: 2 }] });
    await press("g", "i");
    await expectCount("New", 0);
  });

  await test.step("r marks the rest as seen, and the waiting candidate opens", async () => {
    await press("r");
    await expectCount("Came back", 0);
    await press("4");
    await expect(page.getByRole("list", { name: "Candidates waiting for review" })).toBeVisible();
    await press("j", "Enter");
    await expect(page.getByRole("heading", { level: 1 })).toContainText("wombat: hold the lock");
  });
});

test("the search box finds a syzbot address and a Message-ID, and matches a pasted oops without storing it", async ({
  desk: { page, api, importText },
}) => {
  await importText(BUGS);
  await importText(PATCH);
  await expect.poll(() => api("GET", "/inbox"), { timeout: 60_000 }).toMatchObject({ waitingBugs: 0 });
  await visit(page, "/clusters");
  const heading = page.getByRole("heading", { level: 1 });
  for (const [text, found] of [
    [`syzbot+${syzbotIdOf("later")}@syzkaller.appspotmail.com`, "Read in later"],
    ["https://lore.kernel.org/all/fix@example.org/", "wombat: hold the lock"],
  ] as const) {
    await page.keyboard.press("/");
    await page.keyboard.type(`${text}\n`);
    await expect(heading).toContainText(found);
  }

  const { total } = await api("GET", "/clusters");
  await page.keyboard.press("/");
  await page.getByRole("combobox", { name: "Search" }).evaluate(
    (input, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", text);
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    },
    JSON.parse(bugLines([driverBug("wombat", "write", "2025-01-03")])).report,
  );
  await expect(page.getByRole("listbox", { name: "Results" }).getByRole("option").first()).toContainText("wombat_");
  expect(await api("GET", "/clusters")).toMatchObject({ total });
});
