import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { isRunning, startTimeOf } from "@/lib/input/process-state";

// PGlite does not lock its folder, and two processes that open one folder silently lose writes.

export type Owner = { pid: number; startedAt: string | null; socketPath: string; isServer: boolean };

const ownerFile = (folder: string): string => join(folder, "owner.json");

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
