import { test as base, expect, type Page } from "@playwright/test";
import { API_ROOT, FROM_PAGE_HEADER } from "@/lib/api/address";
import type { RunningServer } from "@/lib/testing/server";
import { tryPassword } from "./people";
import { ADMIN, startAfresh, startTestServer, type TestServer } from "./servers";

export { ADMIN, expect };

type Fixtures = {
  /** For a server of the test's own, without an account: `test.use({ serverEnv: { ... } })`. */
  serverEnv: Record<string, string> | null;
  /** Its database is empty. Unless it is the test's own, it has served other tests, and the admin has an account. */
  server: RunningServer;
  /** The admin's page, signed in, with ways to seed data as that admin. */
  desk: {
    page: Page;
    api: (method: string, path: string, data?: unknown) => Promise<Record<string, unknown>>;
    importText: (text: string) => Promise<{ added: number; bugIds: number[] }>;
  };
};

/** Keys and clicks do nothing until the page's scripts have started. */
export async function ready(page: Page) {
  await page.locator("html[data-ready]").waitFor({ state: "attached" });
  await expect(page.locator("main [aria-busy=true]")).toHaveCount(0);
}

export async function visit(page: Page, path: string) {
  await page.goto(path);
  await ready(page);
}

export async function createFirstAccount(page: Page, server: RunningServer) {
  await visit(page, server.setupLink!);
  await page.getByLabel("Name").fill(ADMIN.name);
  await page.getByLabel("Mail address").fill(ADMIN.email);
  await page.getByLabel("Password").fill(ADMIN.password);
  await page.getByRole("button", { name: "Create account" }).click();
  await page.getByRole("navigation", { name: "Main" }).waitFor();
  await ready(page);
}

export const test = base.extend<Fixtures, { sharedServer: () => Promise<TestServer> }>({
  sharedServer: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      let server: TestServer | undefined;
      await use(async () => (server ??= await startTestServer({})));
      await server?.remove();
    },
    { scope: "worker" },
  ],
  serverEnv: [null, { option: true }],
  server: async ({ serverEnv, sharedServer }, use, testInfo) => {
    const server = await (serverEnv ? startTestServer(serverEnv) : sharedServer());
    if (!serverEnv) await startAfresh(server);
    const logged = server.output().length;
    await use(server);
    if (testInfo.status !== testInfo.expectedStatus) console.error(server.output().slice(logged));
    if (serverEnv) await server.remove();
  },
  baseURL: ({ server }, use) => use(server.url),
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(page);
    expect(errors, "uncaught errors in the page").toEqual([]);
  },
  desk: async ({ page, server, serverEnv }, use) => {
    await (serverEnv ? createFirstAccount(page, server) : tryPassword(page.request, ADMIN));
    const api = async (method: string, path: string, data?: unknown) => {
      const reply = await page.request.fetch(`${API_ROOT}${path}`, {
        method,
        data,
        headers: { [FROM_PAGE_HEADER]: "1" },
      });
      expect(reply.ok(), await reply.text()).toBe(true);
      return reply.json();
    };
    await use({ page, api, importText: (text) => api("POST", "/reports", Buffer.from(text)) });
  },
});
