import { readdirSync, readFileSync } from "node:fs";
import { violationsIn } from "./support/accessibility";
import { expect, test, visit } from "./support/desk";
import { signInAs } from "./support/people";
import { routesOf } from "./support/routes";

/** Every page, and the least that it needs. "public" is open to visitors once an admin allows that. */
const PAGES: Record<string, string> = {
  "/sign-in": "anyone",
  "/welcome": "anyone",
  "/clusters": "public",
  "/clusters/[id]": "public",
  ...Object.fromEntries(
    [
      ...[
        "/",
        "/compare",
        "/compare/record",
        "/series",
        "/series/[id]",
        "/mail/[id]",
        "/models",
        "/lifetimes",
        "/not-allowed",
      ],
      ...[
        "/burden",
        "/burden/series",
        "/burden/brief",
        "/burden/subsystems/[subsystem]",
        "/ai-review",
        "/ai-review/findings",
      ],
      ...["/settings", "/settings/tokens", "/settings/guidance", "/settings/guidance/[subsystem]"],
    ].map((path) => [path, "viewer"]),
  ),
  "/import": "maintainer",
  "/settings/desk-check": "maintainer",
  ...Object.fromEntries(
    ["addresses", "audit", "costs", "encoder", "parsing", "trees", "users"].map((name) => [
      `/settings/${name}`,
      "admin",
    ]),
  ),
};

const RANKS = ["anyone", "public", "viewer", "maintainer", "admin"];

/** In a new database, the sample's first bug and first series both have the id 1. */
const addressOf = (page: string) => page.replace("[id]", "1").replace("[subsystem]", "net");

test("every page and route is listed, and nothing changes data outside the API", () => {
  expect(routesOf("page.tsx").sort()).toEqual(Object.keys(PAGES).sort());
  expect(routesOf("route.ts").sort()).toEqual([
    "/api",
    "/api/auth/[...nextauth]",
    "/api/health",
    "/api/mcp",
    "/api/v1/[...path]",
  ]);
  const sources = ["app", "components", "lib"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => /\.tsx?$/.test(file))
      .map((file) => `${folder}/${file}`),
  );
  expect(sources.filter((file) => /^\s*["']use server["']/m.test(readFileSync(file, "utf8")))).toEqual([]);
});

test("each page opens for exactly the roles that it lists", async ({ desk, server, playwright }) => {
  await desk.api("POST", "/sample");
  const expectAccess = async (role: string) => {
    const client = await playwright.request.newContext({ baseURL: server.url });
    if (RANKS.indexOf(role) > 1) await signInAs(client, desk.api, role);
    for (const [page, needs] of Object.entries(PAGES)) {
      // A page that has begun to stream redirects in its body.
      const reply = await client.get(addressOf(page), { maxRedirects: 0 });
      const text = await reply.text();
      const isRefused = reply.status() === 307 || text.includes("NEXT_REDIRECT");
      // A failure after that is only a digest in the body.
      const opens = reply.status() === 200 && !/data-dgst=|:E\{\\"digest/.test(text);
      expect
        .soft({ role, page, result: isRefused ? "refused" : opens ? "opens" : "fails" })
        .toEqual({ role, page, result: RANKS.indexOf(role) < RANKS.indexOf(needs) ? "refused" : "opens" });
    }
    return client;
  };
  for (const role of ["anyone", "viewer", "maintainer", "admin"]) await expectAccess(role);
  await desk.api("PUT", "/settings/public-reading", { enabled: true });
  const seenByVisitor = await (await (await expectAccess("public")).get("/clusters/1")).text();
  expect(seenByVisitor).toContain("lantern_peer_touch");
  expect(seenByVisitor).not.toMatch(/socket\$lantern|sample\.invalid|invented-model/);
});

test("with the sample data, each page fits a phone and has no serious axe violation, light or dark", async ({
  desk: { page, api },
}) => {
  test.setTimeout(400_000);
  await visit(page, "/");
  await page.getByRole("button", { name: "Load sample data" }).click();
  await expect(page.getByRole("list", { name: "What needs you" })).toContainText("Invented");
  await expect.poll(() => api("GET", "/inbox"), { timeout: 60_000 }).toMatchObject({ waitingBugs: 0 });
  const tabs = ["/?tab=duplicates", "/?tab=new", "/?tab=waiting", "/series/1?tab=discussion", "/series/1?tab=cost"];
  for (const address of [...Object.keys(PAGES).map(addressOf), ...tabs]) {
    await page.setViewportSize({ width: 1360, height: 900 });
    await page.emulateMedia({ colorScheme: "light" });
    await visit(page, address);
    await expect.soft(page.getByRole("heading", { level: 1 }), address).toBeVisible({ timeout: 5000 });
    expect.soft(await violationsIn(page), address).toEqual([]);
    await page.setViewportSize({ width: 390, height: 800 });
    await page.emulateMedia({ colorScheme: "dark" });
    expect
      .soft(
        await violationsIn(page, { rules: ["color-contrast", "link-in-text-block", "scrollable-region-focusable"] }),
        `${address}, dark`,
      )
      .toEqual([]);
    expect
      .soft(await page.evaluate(() => document.documentElement.scrollWidth), `${address}, phone`)
      .toBeLessThanOrEqual(390);
  }

  await visit(page, "/settings/users");
  for (const name of ["Settings", "Users"]) await expect(page.getByRole("link", { name })).toBeInViewport();

  await visit(page, "/clusters");
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Remove sample data" }).click();
  await expect(page.getByRole("heading", { name: "Get your list and your crashes in" })).toBeVisible();
});
