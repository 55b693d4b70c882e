import { once } from "node:events";
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import { Refusal } from "@/lib/errors";
import { createGateway } from "./gateway";

// A thread, so that a slow query does not block the pages, and so that the database cannot outlive its owner.

export type DatabaseWorkerData = { postgresFolder: string; socketPath: string };

/** A command waits for others that joined it. A server that is told to stop does not. */
export type StopMode = "wait" | "disconnect";

const POSTGRES_MAJOR = "19";

const { postgresFolder, socketPath } = workerData as DatabaseWorkerData;
const open = (folder: string): Promise<PGlite> => PGlite.create(folder, { extensions: { pg_trgm } });

if (!existsSync(postgresFolder)) {
  // Made aside and renamed, so that an interrupted first start leaves no half-made database.
  const unfinished = `${postgresFolder}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  await (await open(unfinished)).close();
  renameSync(unfinished, postgresFolder);
}

const major = readFileSync(join(postgresFolder, "PG_VERSION"), "utf8").trim();
if (major !== POSTGRES_MAJOR) {
  throw new Refusal(
    "conflict",
    `This data folder holds Postgres ${major}, and this release embeds ${POSTGRES_MAJOR}. ` +
      "Run `oopsdesk backup` with the release that wrote it, then `oopsdesk restore` into a new folder.",
  );
}

const backend = await open(postgresFolder);
await backend.exec("SET TimeZone = 'UTC'");
rmSync(socketPath, { force: true });
const clients = new Set<Socket>();
const gateway = createGateway(backend).listen(socketPath);
gateway.on("connection", (client) => clients.add(client.on("close", () => clients.delete(client))));
await once(gateway, "listening");
parentPort?.postMessage("ready");

parentPort?.once("message", (mode: StopMode) => {
  gateway.close(async () => {
    await backend.close();
    process.exit(0);
  });
  if (mode === "disconnect") for (const client of clients) client.destroy();
});
