import { spawn } from "node:child_process";
import { constants } from "node:os";
import { formatBytes } from "@/lib/input/limits";
import { decodeText } from "@/lib/text/decode";

export type ProgramRun = {
  status: number;
  output: string;
  /** The limit that ended it, as the end of a sentence: "timed out after 5 s". */
  cutOff: string | null;
};

export type ProgramLimits = {
  timeoutSeconds: number;
  maxOutputBytes?: number;
  /** Asked whenever the program has printed more and then paused. True ends it. */
  hasSaidEnough?: (output: string) => boolean;
  stop?: AbortSignal;
};

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** How long to wait for output that a process outside the group holds open. */
const DRAIN_MILLISECONDS = 1000;
const PAUSE_MILLISECONDS = 3000;

/** Runs a program in a process group of its own, and ends that group when it exits or passes a limit. */
export function runProgram(
  [program = "", ...args]: string[],
  { cwd, env }: { cwd: string; env: Record<string, string> },
  { timeoutSeconds, maxOutputBytes = MAX_OUTPUT_BYTES, hasSaidEnough, stop }: ProgramLimits,
): Promise<ProgramRun> {
  stop?.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env: env as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group is already empty.
    }
  };
  let cutOff: string | null = null;
  const cut = (why: string): void => {
    cutOff ??= why;
    endGroup();
  };

  const chunks: Buffer[] = [];
  let bytes = 0;
  const output = (): string => decodeText(Buffer.concat(chunks)).replaceAll("\r\n", "\n");
  const pause = hasSaidEnough && setTimeout(() => hasSaidEnough(output()) && endGroup(), PAUSE_MILLISECONDS);
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > maxOutputBytes) return cut(`printed more than ${formatBytes(maxOutputBytes)}`);
      chunks.push(chunk);
      pause?.refresh();
    });
  }

  let timer = setTimeout(() => cut(`timed out after ${timeoutSeconds} s`), timeoutSeconds * 1000);
  stop?.addEventListener("abort", endGroup);
  process.once("exit", endGroup);
  child.on("exit", () => {
    endGroup();
    clearTimeout(timer);
    timer = setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, DRAIN_MILLISECONDS);
  });

  return new Promise<ProgramRun>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code, signal) => {
      if (stop?.aborted) return reject(stop.reason);
      resolve({ status: code ?? 128 + (signal ? constants.signals[signal] : 0), cutOff, output: output() });
    });
  }).finally(() => {
    clearTimeout(timer);
    clearTimeout(pause);
    stop?.removeEventListener("abort", endGroup);
    process.off("exit", endGroup);
  });
}
