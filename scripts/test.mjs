// Installs what the tests need and runs them all: unit, database, command line and browser.
import { spawnSync } from "node:child_process";
import { ensurePages, root, run, tool } from "./checkout.mjs";
import { findChromium } from "./chromium.mjs";

/** @type {() => void} */
function ensureBrowser() {
  if (findChromium()) return;
  if (
    spawnSync(tool("playwright"), ["install", "--only-shell", "chromium"], { cwd: root, stdio: "inherit" }).status === 0
  )
    return;
  console.error(
    "The browser tests need Chromium, and Playwright could not download it.\n" +
      "Install it (on Debian: apt-get install chromium), or name yours in CHROMIUM_PATH.",
  );
  process.exit(1);
}

await ensurePages();
run(tool("vitest"), ["run"]);
ensureBrowser();
run(tool("playwright"), ["test"]);
