import { spawn } from "node:child_process";
import { constants } from "node:os";
import { decodeText } from "@/lib/text/decode";

export type CommandRun = { status: number; timedOut: boolean; output: string };
export type CommandOptions = {
  folder: string;
  variables: Record<string, string>;
  timeoutSeconds: number;
  stop?: AbortSignal;
};

/** A crash or a compiler error is near the end, after any amount of build or boot noise. */
const KEPT_OUTPUT_BYTES = 1024 * 1024;
/** How long to wait for output that a process outside the group holds open. */
const DRAIN_MILLISECONDS = 1000;
const PRIVATE_VARIABLE =
  /^(OOPSDESK_|OPENAI_|NEXTAUTH_|GIT_|PG[A-Z]+$|DATABASE_URL$)|KEY$|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;

/** The command runs model-written code, and its output goes back to the model. */
function environmentWithoutSecrets(): NodeJS.ProcessEnv {
  const environment = { ...process.env };
  for (const name of Object.keys(environment)) if (PRIVATE_VARIABLE.test(name)) delete environment[name];
  return environment;
}

/** Runs the operator's command in a process group of its own, and ends that group when it exits or runs out of time. */
export function runShellCommand(command: string, options: CommandOptions): Promise<CommandRun> {
  options.stop?.throwIfAborted();
  const child = spawn("/bin/sh", ["-c", command], {
    cwd: options.folder,
    env: { ...environmentWithoutSecrets(), ...options.variables },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const chunks: Buffer[] = [];
  let bytes = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      while (bytes - (chunks[0]?.length ?? 0) > KEPT_OUTPUT_BYTES) bytes -= chunks.shift()?.length ?? 0;
    });
  }

  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group is already empty.
    }
  };
  let timedOut = false;
  let timer = setTimeout(() => {
    timedOut = true;
    endGroup();
  }, options.timeoutSeconds * 1000);
  options.stop?.addEventListener("abort", endGroup);
  process.once("exit", endGroup);
  child.on("exit", () => {
    endGroup();
    clearTimeout(timer);
    timer = setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, DRAIN_MILLISECONDS);
  });

  return new Promise<CommandRun>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code, signal) => {
      if (options.stop?.aborted) return reject(options.stop.reason);
      const status = code ?? 128 + (signal ? constants.signals[signal] : 0);
      resolve({ status, timedOut, output: decodeText(Buffer.concat(chunks)) });
    });
  }).finally(() => {
    clearTimeout(timer);
    options.stop?.removeEventListener("abort", endGroup);
    process.off("exit", endGroup);
  });
}
