import { once } from "node:events";
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import { Refusal } from "@/lib/errors";
import { createGateway } from "./gateway";

// A thread, so that a slow query does not block the pages, and so that the database cannot outlive its owner.

export type DatabaseWorkerData = { postgresFolder: string; socketPath: string };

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
const gateway = createGateway(backend).listen(socketPath);
await once(gateway, "listening");
parentPort?.postMessage("ready");

parentPort?.once("message", () => {
  // Another command may still be using the gateway; closing waits for it.
  gateway.close(async () => {
    await backend.close();
    process.exit(0);
  });
});
