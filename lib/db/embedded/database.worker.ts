import { once } from "node:events";
import { rmSync, statfsSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "@/lib/errors";
import { logFailure } from "@/lib/server/log";
import { openBackend, type Purpose } from "./backend";
import { createGateway, farewell } from "./gateway";

// A thread, so that a slow query does not block the pages, and so that the database cannot outlive its owner.
// When Postgres gives up, as on a full disk, the thread ends, and its owner starts another that replays the log.

export type DatabaseWorkerData = { postgresFolder: string; socketPath: string; purpose: Purpose; isRestart: boolean };

/** A command waits for others that joined it. A server that is told to stop does not. */
export type StopMode = "wait" | "disconnect";

const WAL_SEGMENT_BYTES = 16 * 1024 * 1024;
const RETRY_SECONDS = 60;

const { postgresFolder, socketPath, purpose, isRestart } = workerData as DatabaseWorkerData;
const clients = new Set<Socket>();

function giveUp(reason: string): never {
  for (const client of clients) client.write(farewell(reason));
  return process.exit(1);
}

function freeBytes(): number {
  const { bavail, bsize } = statfsSync(postgresFolder);
  return bavail * bsize;
}

async function untilWorthRetrying(): Promise<void> {
  const enough = freeBytes() + WAL_SEGMENT_BYTES;
  for (let second = 0; second < RETRY_SECONDS && freeBytes() < enough; second++) await sleep(1000);
}

const opening = openBackend(postgresFolder, purpose, giveUp);
// During a restart, clients wait for their turn as usual, or are told why there is none.
if (isRestart) opening.catch(() => {});
else await opening;
rmSync(socketPath, { force: true });
const gateway = createGateway(opening).listen(socketPath);
gateway.on("connection", (client) => clients.add(client.on("close", () => clients.delete(client))));
await once(gateway, "listening");

const backend = await opening.catch(async (error) => {
  logFailure("embedded database cannot restart yet", error);
  await untilWorthRetrying();
  return giveUp(messageOf(error));
});
parentPort?.postMessage("ready");

parentPort?.once("message", (mode: StopMode) => {
  gateway.close(async () => {
    await backend.close();
    process.exit(0);
  });
  if (mode === "disconnect") for (const client of clients) client.destroy();
});
