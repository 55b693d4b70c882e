// Installs what the tests need and runs them all: unit, database, command line and browser.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { getPriority, setPriority } from "node:os";
import { text } from "node:stream/consumers";
import { ensurePages, root, tool } from "./checkout.mjs";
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

/**
 * Its output is shown when it ends, so that the suites' lines do not mix.
 * @type {(name: string, ...args: string[]) => Promise<void>}
 */
async function runSuite(name, ...args) {
  const suite = spawn(tool(name), args, { cwd: root, stdio: ["ignore", "pipe", "pipe"] });
  // The database tests take turns on one database, so they would end last if they had no more than their share.
  if (suite.pid && !args.includes("database")) setPriority(suite.pid, Math.min(getPriority() + 5, 19));
  const [output, errors, [status]] = await Promise.all([text(suite.stdout), text(suite.stderr), once(suite, "close")]);
  console.log(`\n== ${name} ${args.join(" ")}: ${status === 0 ? "passed" : "FAILED"}\n${output}${errors}`);
  if (status !== 0) process.exitCode = 1;
}

await ensurePages();
ensureBrowser();
console.log("Running the unit, database and browser tests side by side. This takes a few minutes.");
await Promise.all([
  runSuite("vitest", "run", "--project", "!database"),
  runSuite("vitest", "run", "--project", "database"),
  runSuite("playwright", "test"),
]);
