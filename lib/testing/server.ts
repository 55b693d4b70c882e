import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { startCli } from "./run-cli";

export type RunningServer = {
  url: string;
  /** Null once an admin exists. */
  setupLink: string | null;
  process: ChildProcess;
  output: () => string;
  stop: (signal?: NodeJS.Signals) => Promise<void>;
};

/** Starts `oopsdesk serve` on a free loopback port, and resolves when it is ready. */
export async function startServer(args: string[], env: Record<string, string> = {}): Promise<RunningServer> {
  const child = startCli(["serve", "--port", "0", ...args], { env: { OOPSDESK_BACKUPS: "0", ...env } });
  const exited = once(child, "exit");
  let output = "";
  child.stderr.on("data", (chunk) => {
    output += chunk;
  });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      output += chunk;
      const address = /running at (\S+),/.exec(output)?.[1];
      if (address) resolve(address);
    });
    exited.then(() => reject(new Error(`The server did not start:\n${output}`)));
  });
  const stop = async (signal: NodeJS.Signals = "SIGTERM"): Promise<void> => {
    child.kill(signal);
    await exited;
  };
  return {
    url,
    setupLink: /http\S+\/welcome\S+/.exec(output)?.[0] ?? null,
    process: child,
    output: () => output,
    stop,
  };
}
