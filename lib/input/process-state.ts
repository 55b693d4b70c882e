import { readFileSync } from "node:fs";

function statusFields(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
  } catch {
    return [];
  }
}

/** Tells a process from a later one with the same id. Null where there is no /proc, and for a dead process. */
export function startTimeOf(pid: number): string | null {
  const fields = statusFields(pid);
  return fields[0] === "Z" ? null : (fields[19] ?? null);
}

export function isRunning({ pid, startedAt }: { pid: number; startedAt: string | null }): boolean {
  if (startedAt) return startTimeOf(pid) === startedAt;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** By Ctrl-Z or SIGSTOP. */
export function isSuspended(pid: number): boolean {
  return statusFields(pid)[0] === "T";
}
