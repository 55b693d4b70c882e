// Brings a source checkout up to date: packages, the Prisma client, the command line and the pages.
// Each step is skipped when its output is newer than its inputs. Only Node is needed to run this file.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** @type {(path: string) => string[]} */
function sourcesUnder(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.\w+$/.test(name) && !/\.test\.|fixtures/.test(name))
    .map((name) => join(path, name));
}

/** @type {(stamp: string, inputs: string[], step: () => unknown) => Promise<void>} */
async function whenStale(stamp, inputs, step) {
  const stampPath = join(root, stamp);
  const builtAt = statSync(stampPath, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  const sources = inputs.flatMap((input) => sourcesUnder(join(root, input)));
  if (sources.every((source) => statSync(source).mtimeMs <= builtAt)) return;
  await step();
  mkdirSync(dirname(stampPath), { recursive: true });
  writeFileSync(stampPath, "");
}

/**
 * Runs a build tool with its output on standard error, which keeps a command's results clean.
 * @type {(command: string, args: string[], env?: Record<string, string>) => void}
 */
export function run(command, args, env = {}) {
  const result = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], env: { ...process.env, ...env } });
  if (result.status === 0) return;
  console.error(`Failed: ${command} ${args.join(" ")}${result.error ? ` (${result.error.message})` : ""}`);
  process.exit(1);
}

/** @type {(name: string) => string} */
export const tool = (name) => join(root, "node_modules/.bin", name);

/** @type {() => Promise<void>} */
async function ensurePackages() {
  // npm writes this file itself, so an install made by hand counts too.
  const installedAt = statSync(join(root, "node_modules/.package-lock.json"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (statSync(join(root, "package-lock.json")).mtimeMs <= installedAt + 5000) return;
  run("npm", ["ci", "--include=dev", "--ignore-scripts"]);
}

/** @type {() => Promise<void>} */
const ensurePrismaClient = () =>
  whenStale("lib/db/generated/.stamp", ["prisma/schema"], () =>
    // Generating never runs Prisma's native engine, but tries to download it unless this names some file.
    run(tool("prisma"), ["generate", "--schema", "prisma/schema", "--no-hints"], {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: "1",
    }),
  );

/** @type {() => Promise<void>} */
async function compileCommandLine() {
  const { build } = await import("esbuild");
  const entries = (/** @type {string} */ folder, /** @type {string} */ pattern, /** @type {string} */ out) =>
    sourcesUnder(join(root, folder))
      .filter((file) => file.endsWith(pattern))
      .map((file) => ({ in: file, out: `${out}/${basename(file, pattern)}` }));
  // Old chunks stay, because a running server may still load them. Commands and jobs are found by name, so they go.
  for (const folder of ["commands", "jobs"]) rmSync(join(root, "dist", folder), { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: [
      { in: "lib/cli/main.ts", out: "main" },
      ...entries("lib/cli/commands", ".ts", "commands"),
      ...entries("lib/jobs", ".job.ts", "jobs"),
      ...entries("lib", ".worker.ts", "workers"),
    ],
    outdir: "dist",
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    logLevel: "error",
  });
}

/** @type {() => Promise<void>} */
export async function ensureCommandLine() {
  await ensurePackages();
  await ensurePrismaClient();
  await whenStale("dist/.stamp", ["lib"], compileCommandLine);
}

/**
 * The command line, and the description of the API's replies.
 * @type {() => Promise<void>}
 */
export async function ensureApi() {
  await ensureCommandLine();
  await whenStale("dist/.replies.stamp", ["lib"], async () => {
    const { describeReplies } = await import("./reply-schemas.mjs");
    writeFileSync(join(root, "dist/replies.json"), JSON.stringify(describeReplies(root)));
  });
}

/** @type {() => Promise<void>} */
export async function ensurePages() {
  await ensureApi();
  await whenStale(".next/.stamp", ["app", "components", "lib", "public", "next.config.mjs", "package-lock.json"], () =>
    run(tool("next"), ["build"], { NEXT_TELEMETRY_DISABLED: "1" }),
  );
}
