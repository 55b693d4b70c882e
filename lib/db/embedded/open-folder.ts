import { chmodSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Refusal } from "@/lib/errors";
import { removeLeftovers } from "@/lib/input/temporary-folder";
import { describeOutage } from "../failure";
import type { Purpose } from "./backend";
import { backendUrl } from "./backend-url";
import { startDatabaseThread } from "./database-thread";
import { claimFolder, isListening, releaseFolder } from "./folder-lock";

export type Connection = {
  url: string;
  close: () => Promise<void> /** Another process runs this embedded database. */;
  isShared?: boolean;
};

export type FolderOptions = { isServer?: boolean; purpose?: Purpose; onWait?: (message: string) => void };

/** Below the data folder. Its parent is private, which Postgres's own folder would not be by itself. */
export const POSTGRES_FOLDER = "database/postgres";

const SOCKET_NAME = ".s.PGSQL.5432";
/** The system's limit on a socket's path is 104 bytes on macOS and 108 on Linux. */
const MAX_SOCKET_PATH = 100;

/** The gateway has no authentication, so its socket lives in a folder that only this user can enter. */
function prepareSocketFolder(folder: string): { path: string; temporary: boolean } {
  const path = join(folder, "run");
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    chmodSync(path, 0o700);
    mkdirSync(dirname(join(folder, POSTGRES_FOLDER)), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Refusal("unavailable", `Cannot use ${folder} as the data folder: ${messageOf(error)}`);
  }
  if (Buffer.byteLength(join(path, SOCKET_NAME)) <= MAX_SOCKET_PATH) return { path, temporary: false };
  return { path: mkdtempSync(join(tmpdir(), "oopsdesk-")), temporary: true };
}

async function startDatabase(folder: string, socketPath: string, options: FolderOptions): Promise<() => Promise<void>> {
  await removeLeftovers(folder);
  const purpose = options.purpose ?? (options.isServer ? "serve" : "work");
  const place = { postgresFolder: join(folder, POSTGRES_FOLDER), socketPath, purpose };
  const stop = await startDatabaseThread(place, options.isServer ? "disconnect" : "wait").catch((error) => {
    releaseFolder(folder);
    throw new Refusal(
      "unavailable",
      `Cannot open the database in ${folder}. ${describeOutage(error) ?? messageOf(error)}`,
    );
  });
  return () => stop().then(() => releaseFolder(folder));
}

/** Starts the embedded database in a folder, or joins the process that already runs it there. */
export async function openFolder(dataFolder: string, options: FolderOptions = {}): Promise<Connection> {
  const { isServer = false, onWait } = options;
  const folder = resolve(dataFolder);
  const socketFolder = prepareSocketFolder(folder);
  const socketPath = join(socketFolder.path, SOCKET_NAME);
  const cleanUp = async (): Promise<void> => {
    if (socketFolder.temporary) rmSync(socketFolder.path, { recursive: true, force: true });
  };
  for (let attempt = 0; ; attempt++) {
    const owner = await claimFolder(folder, { socketPath, isServer });
    if (!owner) {
      const stop = await startDatabase(folder, socketPath, options);
      return { url: backendUrl(socketPath, isServer), close: () => stop().then(cleanUp) };
    }
    if (isServer && owner.isServer) {
      await cleanUp();
      throw new Refusal(
        "conflict",
        `An Oopsdesk server (process ${owner.pid}) is already using ${folder}. Stop it first.`,
      );
    }
    // A server waits to own the folder: a command would take the database down with it when it ends.
    if (!isServer && (await isListening(owner.socketPath)))
      return { url: backendUrl(owner.socketPath, true), close: cleanUp, isShared: true };
    if (attempt === 10) onWait?.(`Waiting for process ${owner.pid}, which is using ${folder}.`);
    await sleep(200);
  }
}
