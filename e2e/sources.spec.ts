import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { DASHAPI_CONTENT_TYPE, recordedDashapiBody } from "@/lib/testing/dashapi-request";
import { SAMPLE_BUG, sampleBugJson, sampleReport } from "@/lib/testing/syzbot-samples";
import { expect, test, visit } from "./support/desk";

test("an admin adds a dashboard and a manager, and downloads the reproducer of their one bug", async ({
  desk,
  request,
}) => {
  const { page, api } = desk;
  const pages: Record<string, string> = { "/bug": JSON.stringify(sampleBugJson()), "/text": sampleReport() };
  const dashboard = createServer(({ url = "" }, response) => {
    const body = pages[url.split("?")[0]!];
    response.writeHead(body ? 200 : 404).end(body);
  });
  await once(dashboard.listen(0, "127.0.0.1").unref(), "listening");

  await visit(page, "/import");
  await page.getByRole("button", { name: "Add a source" }).click();
  await page.getByLabel("Address").fill(`http://127.0.0.1:${(dashboard.address() as AddressInfo).port}`);
  await page.getByLabel("Subsystem").fill("net");
  await page.getByLabel("Fixed").uncheck();
  await page.getByRole("button", { name: "Add and read now" }).click();
  const sources = page.getByRole("region", { name: "Sources" });
  await expect(sources.getByRole("alert")).toContainText("status 404", { timeout: 60_000 });

  const Bugs = [{ title: SAMPLE_BUG.title, link: `/bug?extid=${SAMPLE_BUG.extid}` }];
  pages["/upstream"] = JSON.stringify({ version: 1, Bugs });
  await sources.getByRole("button", { name: "Read now" }).click();
  await expect(sources).toContainText("Last run: 1 added", { timeout: 60_000 });
  await expect(sources).toContainText("Next run:");

  const { token } = await api("POST", "/tokens", { name: "lab", role: "maintainer" });
  const data = recordedDashapiBody("crash-with-reproducer", token as string);
  for (let attempt = 0; attempt < 2; attempt++) {
    const reply = await request.post("/api", { data, headers: { "Content-Type": DASHAPI_CONTENT_TYPE } });
    expect([reply.status(), await reply.text()]).toEqual([200, '{"NeedRepro":false}']);
  }
  await visit(page, "/import");
  await expect(page.getByRole("table", { name: "Managers" })).toContainText("lab");

  await visit(page, "/clusters");
  await page.getByRole("link", { name: SAMPLE_BUG.title }).click();
  const programs = page.getByRole("region", { name: "Reproducers" }).getByRole("link", { name: "C program" });
  await expect(programs).toHaveCount(2);
  const [download] = await Promise.all([page.waitForEvent("download"), programs.first().click()]);
  expect(await readFile(await download.path(), "utf8")).toBe("int main(void) { return 0; }\n");
  dashboard.close();
});
