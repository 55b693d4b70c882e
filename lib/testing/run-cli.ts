import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { packageRoot } from "@/lib/installation";

export type CliResult = { status: number; stdout: string; stderr: string; jsonLines: () => unknown[] };
export type CliOptions = { input?: string | Uint8Array; env?: Record<string, string>; cwd?: string };

/** Runs the real command line in its own process, away from any database named in the caller's environment. */
export async function runCli(args: string[], options: CliOptions = {}): Promise<CliResult> {
  const child = spawn(process.execPath, [join(packageRoot(), "bin/oopsdesk.mjs"), ...args], {
    cwd: options.cwd,
    env: { ...process.env, DATABASE_URL: "", ...options.env },
  });
  child.stdin.on("error", () => {}).end(options.input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const jsonLines = (): unknown[] =>
    stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { status, stdout, stderr, jsonLines };
}
