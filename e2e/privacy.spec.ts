import type { APIRequestContext } from "@playwright/test";
import { useAfterFreeLog } from "@/lib/testing/crash-logs";
import { plantDesk } from "@/lib/testing/planted-desk";
import { expect, test, visit } from "./support/desk";
import { signInAs } from "./support/people";
import { routesOf } from "./support/routes";

const SECRET = "zzhush";

/** Every page with each of the ids, and then every view of a page that those link to. */
async function readPages(client: APIRequestContext, ids: number[]) {
  const addresses = new Set(
    routesOf("page.tsx").flatMap((page) =>
      ids.map((id) =>
        page
          .replace("[id]", String(id))
          .replace(/\[\w+\]/, "net")
          .replace(/^\/compare$/, `$&?a=1&b=${id}`),
      ),
    ),
  );
  const pages: Record<string, string> = {};
  for (const address of addresses) {
    const reply = await client.get(address);
    expect(reply.status(), address).toBeLessThan(500);
    pages[address] = await reply.text();
    expect(pages[address], address).not.toMatch(/"digest\\?":\\?"\d/);
    for (const [, view] of pages[address].matchAll(/href="(\/[^"#]*[?;](?:tab|status)=\w+)"/g)) {
      addresses.add(view.replaceAll("&amp;", "&"));
    }
  }
  return pages;
}

test("no page shows anything private to a visitor or a viewer", async ({ desk: { page, api }, server, playwright }) => {
  await plantDesk(api, "open", "team");
  const { bugId, postingId } = await plantDesk(api, SECRET, "private");
  await api("POST", "/clusters/changes", { ids: [2], action: "status", status: "closed", reason: "teamonly" });
  await api("PUT", "/settings/public-reading", { enabled: true });
  await expect.poll(() => api("GET", "/inbox"), { timeout: 60_000 }).toMatchObject({ waitingBugs: 0 });
  const showing = (pages: Record<string, string>, text: RegExp | string) =>
    Object.keys(pages).filter((address) => pages[address].match(text));

  const ids = [1, 2, bugId, postingId];
  expect(showing(await readPages(page.request, [bugId, postingId]), SECRET).length).toBeGreaterThan(10);
  const client = await playwright.request.newContext({ baseURL: server.url });
  const seenByVisitor = await readPages(client, ids);
  expect(showing(seenByVisitor, "open_send")).toContain("/clusters/1");
  expect(showing(seenByVisitor, new RegExp(`${SECRET}|teamonly|Test Admin|open note|open-model`))).toEqual([]);
  await signInAs(client, api, "viewer");
  const seenByViewer = await readPages(client, ids);
  expect(showing(seenByViewer, "open note").length).toBeGreaterThan(1);
  expect(showing(seenByViewer, SECRET)).toEqual([]);
});

test("a cluster is made private and shared, an import is undone, and a report is deleted", async ({
  desk: { page, api, importText },
  server,
  playwright,
}) => {
  const viewer = await playwright.request.newContext({ baseURL: server.url });
  await signInAs(viewer, api, "viewer");
  const [id] = (await importText(useAfterFreeLog("alpha"))).bugIds;
  const viewerGets = async () => (await viewer.get(`/api/v1/clusters/${id}`)).status();
  await visit(page, `/clusters/${id}`);
  await page.getByRole("button", { name: "Team" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Private" }).click();
  expect(await viewerGets()).toBe(404);
  await page.getByRole("group", { name: "Add people" }).getByRole("checkbox").check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect.poll(viewerGets).toBe(200);

  await importText(useAfterFreeLog("beta"));
  await visit(page, "/import");
  await page.getByRole("button", { name: "Undo" }).first().click();
  await expect(page.getByRole("dialog")).toContainText("Read in beta");
  await page.getByRole("button", { name: "Undo the import" }).click();
  await expect(page.getByRole("table", { name: "Past imports" })).toContainText("Undone");

  await visit(page, `/clusters/${id}`);
  await page.getByRole("button", { name: "Delete report" }).click();
  await page.getByRole("button", { name: "Delete all this" }).click();
  await expect(page.getByRole("heading", { name: "Get your list and your crashes in" })).toBeVisible();
});
