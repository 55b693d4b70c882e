import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { packageRoot } from "@/lib/installation";

export type CliResult = { status: number; stdout: string; stderr: string; jsonLines: () => unknown[] };
export type CliOptions = { input?: string | Uint8Array; env?: Record<string, string>; cwd?: string };

/** Starts the real command line in its own process, away from any database named in the caller's environment. */
export function startCli(args: string[], { cwd, env }: CliOptions = {}): ChildProcessWithoutNullStreams {
  const flags = process.env.TEST_NODE_FLAGS?.split(" ") ?? [];
  return spawn(process.execPath, [...flags, join(packageRoot(), "bin/oopsdesk.mjs"), ...args], {
    cwd,
    env: { ...process.env, DATABASE_URL: "", ...env },
  });
}

export async function runCli(args: string[], options: CliOptions = {}): Promise<CliResult> {
  const child = startCli(args, options);
  child.stdin.on("error", () => {}).end(options.input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const jsonLines = (): unknown[] =>
    stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { status, stdout, stderr, jsonLines };
}
