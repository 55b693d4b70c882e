import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.mjs";
import { TEST_NODE_FLAGS } from "./scripts/test-flags.mjs";

process.env.TEST_NODE_FLAGS = TEST_NODE_FLAGS;

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  fullyParallel: true,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    viewport: { width: 1360, height: 900 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu"] },
  },
});
