import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { driverBug, UNRELATED_BUGS } from "@/lib/testing/similar-crashes";
import { violationsIn } from "./support/accessibility";
import { expect, ready, test, visit } from "./support/desk";

const pairs = ["wombat", "numbat", "bilby"].flatMap((driver, month) => [
  driverBug(driver, "read", `2025-0${4 * month + 1}-01`),
  driverBug(driver, "poll", `2025-0${4 * month + 1}-02`),
]);

test("triages likely duplicates by keyboard alone", async ({ desk: { page, api, importText } }) => {
  await importText(bugLines([...UNRELATED_BUGS, ...pairs]));
  await expect.poll(() => api("GET", "/suggestions"), { timeout: 60_000 }).toMatchObject({ total: 3, waitingBugs: 0 });
  await visit(page, "/compare");
  const pair = page.getByRole("region", { name: "Pair" });
  const shownDriver = async () => /in (\w+)_poll/.exec(await pair.getByRole("heading").first().innerText())![1]!;
  const press = async (key: string, counter: string) => {
    await page.keyboard.press(key);
    await expect(page.getByText(counter)).toBeVisible();
    await ready(page);
  };

  const driver = await shownDriver();
  await expect(pair.getByText(`Freed in the same function, ${driver}_submit_destroy`)).toBeVisible();
  await expect(pair.getByRole("img", { name: "rare and shared" }).first()).toBeVisible();
  expect(await violationsIn(page)).toEqual([]);

  await press("d", "2 to go");
  await press("u", "3 to go");
  expect(await shownDriver()).toBe(driver);

  await press("s", "2 to go");
  await page.keyboard.press("m");
  await expect(page.getByRole("dialog")).toContainText(`syzbot+${syzbotIdOf(`${driver}_poll`)}@`);
  await expect(page.getByLabel("Mail text")).toHaveValue(
    `#syz dup: KASAN: slab-use-after-free Read in ${driver}_read\n`,
  );
  await page.keyboard.press("Escape");

  await press("n", "1 to go");
  await press("d", "That was the last pair");
  expect(await api("GET", "/suggestions")).toMatchObject({ total: 0 });
  expect(await api("GET", "/suggestions?skipped=true")).toMatchObject({ total: 1 });

  await visit(page, "/compare/record");
  await expect(page.getByRole("table", { name: "Answered suggestions" }).getByRole("row")).toHaveCount(3);
});

test("an open cluster that is very like a fixed one names that fix above its stack", async ({
  desk: { page, api, importText },
}) => {
  const fixed = { ...driverBug("wombat", "poll", "2025-01-02"), fixCommits: [{ title: "wombat: hold the lock" }] };
  await importText(bugLines([...UNRELATED_BUGS, fixed]));
  const { bugIds } = await importText(bugLines([driverBug("wombat", "read", "2025-01-01")]));
  await expect.poll(() => api("GET", "/suggestions"), { timeout: 60_000 }).toMatchObject({ total: 1, waitingBugs: 0 });
  await visit(page, `/clusters/${bugIds[0]}`);
  const notice = page.getByRole("note").filter({ hasText: /may already be fixed by .*wombat: hold the lock/ });
  await notice.getByRole("link", { name: "Compare the stacks" }).click();
  await expect(page.getByRole("region", { name: "Pair" })).toContainText("wombat_poll");
});
