import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

// The headless shell comes first because it starts several times faster.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/**
 * The browser named in CHROMIUM_PATH, else one on PATH. With neither, Playwright uses its own.
 * @type {() => string | undefined}
 */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  return process.env.CHROMIUM_PATH || onPath;
}
