import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { lock } from "proper-lockfile";

// PGlite does not lock its folder, and two processes that open one folder silently lose writes.

export type Owner = { pid: number; startedAt: string | null; socketPath: string; isServer: boolean };

const ownerFile = (folder: string): string => join(folder, "owner.json");

/** Tells a process from a later one with the same id. Null where there is no /proc, and for a dead process. */
function startTimeOf(pid: number): string | null {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return fields[0] === "Z" ? null : (fields[19] ?? null);
  } catch {
    return null;
  }
}

function isRunning(owner: Owner): boolean {
  if (owner.startedAt) return startTimeOf(owner.pid) === owner.startedAt;
  try {
    return process.kill(owner.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export function isListening(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath, () => {
      socket.end();
      resolve(true);
    }).on("error", () => resolve(false));
  });
}

function readOwner(folder: string): Owner | null {
  try {
    return JSON.parse(readFileSync(ownerFile(folder), "utf8"));
  } catch {
    return null;
  }
}

/** Makes this process the folder's owner and returns null, or returns the live process that owns it. */
export async function claimFolder(
  folder: string,
  claim: Pick<Owner, "socketPath" | "isServer">,
): Promise<Owner | null> {
  // Held only for the check below, so that two processes cannot both replace a dead owner.
  const unlock = await lock(folder, {
    lockfilePath: join(folder, "owner.lock"),
    retries: { retries: 150, minTimeout: 100, maxTimeout: 100 },
  });
  try {
    const owner = readOwner(folder);
    // The socket also reveals an owner in another container, whose process id means nothing here.
    if (owner && (isRunning(owner) || (await isListening(owner.socketPath)))) return owner;
    const self: Owner = { pid: process.pid, startedAt: startTimeOf(process.pid), ...claim };
    writeFileSync(ownerFile(folder), JSON.stringify(self));
    return null;
  } finally {
    await unlock();
  }
}

export function releaseFolder(folder: string): void {
  rmSync(ownerFile(folder), { force: true });
}
