import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { API_ROOT, FROM_PAGE_HEADER } from "@/lib/api/address";
import { createServerDatabase } from "@/lib/testing/empty-database";
import { runCli } from "@/lib/testing/run-cli";
import { type RunningServer, startServer } from "@/lib/testing/server";

export { expect };

export const ADMIN = { name: "Test Admin", email: "admin@example.org", password: "correct horse battery" };

type Fixtures = {
  /** Extra environment for the server: `test.use({ serverEnv: { ... } })`. */
  serverEnv: Record<string, string>;
  /** A server of the test's own, with an empty database and no account. */
  server: RunningServer;
  /** The first admin's page, signed in, with ways to seed data as that admin. */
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

export const test = base.extend<Fixtures, { blankFolder: string }>({
  // Making a new embedded database takes several times as long as copying one.
  blankFolder: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "oopsdesk-e2e-"));
      if (!process.env.TEST_DATABASE_URL) await runCli(["worker", "--until-idle", "--data", folder]);
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  serverEnv: [{}, { option: true }],
  server: async ({ serverEnv, blankFolder }, use, testInfo) => {
    const folder = mkdtempSync(join(tmpdir(), "oopsdesk-e2e-"));
    cpSync(blankFolder, folder, { recursive: true });
    const database = process.env.TEST_DATABASE_URL ? await createServerDatabase(process.env.TEST_DATABASE_URL) : null;
    const args = database ? [] : ["--data", folder];
    const server = await startServer(args, { DATABASE_URL: database?.url ?? "", ...serverEnv });
    await use(server);
    await server.stop();
    if (testInfo.status !== testInfo.expectedStatus) console.error(server.output());
    await database?.close();
    rmSync(folder, { recursive: true });
  },
  baseURL: ({ server }, use) => use(server.url),
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(page);
    expect(errors, "uncaught errors in the page").toEqual([]);
  },
  desk: async ({ page, server }, use) => {
    await createFirstAccount(page, server);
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
