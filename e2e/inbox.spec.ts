import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { mboxText, patchBody } from "@/lib/testing/mail";
import { driverBug, UNRELATED_BUGS } from "@/lib/testing/similar-crashes";
import { expect, ready, test, visit } from "./support/desk";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
const pair = [driverBug("wombat", "read", daysAgo(9)), driverBug("wombat", "poll", daysAgo(8))].map((bug) => ({
  ...bug,
  subsystems: ["hams"],
}));
const BUGS = bugLines([
  ...UNRELATED_BUGS,
  ...pair,
  ...["noise_a", "noise_b", "later"].map((name, index) => ({ name, date: daysAgo(1 + index), subsystems: ["hams"] })),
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
  await visit(page, "/?tab=new");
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
    await expect(dialog.getByLabel("Subsystems", { exact: true })).toBeFocused();
    await page.keyboard.type("hams, blutooth\n");
    await expect(page.getByRole("status")).toContainText("no crash here is in blutooth.");
    await expectCount("Bugs to triage", 4);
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
      await expectCount("Bugs to triage", 2);
    };
    await press("j", "x", "j", "x");
    await close();
    await press("u");
    await expectCount("Bugs to triage", 4);
    await press("k", "k", "k", "x", "j", "x");
    await close();
  });

  await test.step("the cursor has moved on, and z snoozes that row", async () => {
    await expect(page.getByRole("link", { name: /in later/ })).toBeFocused();
    await press("z");
    await expectCount("Snoozed", 1);
    await expectCount("Bugs to triage", 1);
  });

  await test.step("a likely duplicate is opened and merged", async () => {
    await press("4");
    await expect(page.getByRole("list", { name: "Likely duplicates" })).toContainText("wombat_poll");
    await press("j", "Enter");
    await expect(page.getByRole("region", { name: "Pair" })).toContainText("wombat_poll");
    await ready(page);
    await press("s");
    await expect.poll(() => api("GET", "/clusters?q=wombat_poll")).toMatchObject({ items: [{ bugCount: 2 }] });
    await press("g", "i");
    await expectCount("Bugs to triage", 0);
  });

  await test.step("a row is handed over and seen, and a new series is reviewed", async () => {
    await press("f");
    await dialog.getByLabel("Subsystems", { exact: true }).fill("");
    await press("Enter");
    const rows = page.getByRole("list", { name: "What needs you" }).getByRole("listitem");
    await expect(rows).toHaveText([/wombat_.*Has a new patch/, /wombat: hold the lock.*New series/]);
    await press("j", "Shift+A", "Enter");
    await expectCount("Waiting", 1);
    await press("s");
    await expectCount("Needs you", 1);
    await press("Enter");
    await page.waitForURL(/series/);
    await ready(page);
    await press("Shift+N");
    await page.keyboard.type("cIs the lock held?");
    await press("Escape", "r", "Enter");
    await expect(dialog.getByLabel("Mail text")).toHaveValue(/Is the lock held\?/);
    await press("Escape", "g", "i");
    await expectCount("Needs you", 0);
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
  const hits = page.getByRole("listbox", { name: "Results" }).getByRole("option");
  await expect(hits.first()).toContainText("wombat_");
  await expect(hits.first()).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("ArrowDown");
  await expect(hits.nth(1)).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("Escape");
  await expect(hits).toHaveCount(0);
  expect(await api("GET", "/clusters")).toMatchObject({ total });
});
