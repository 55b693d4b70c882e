/**
 * Imports invented data, then times the pages over HTTP, alone and under load.
 * Usage: npm run bench -- [--scale N]... [--seconds N] [--keep]
 * With TEST_DATABASE_URL it runs on the embedded database, and on that server at scales 1 and 10. --scale runs on the
 * server alone, if there is one. --keep leaves the server's data in place, and a later run with it does not import again.
 */
import { parseArgs } from "node:util";
import { createDatabase } from "@/lib/db/client";
import type { Connection } from "@/lib/db/embedded/open-folder";
import { migrate } from "@/lib/db/migrate";
import { createEmbeddedDatabase, createServerDatabase } from "@/lib/testing/empty-database";
import { startServer } from "@/lib/testing/server";
import { signedInCaller } from "../signed-in-caller";
import { Inventor } from "./invent";
import { loadInvented } from "./load";
import { timeEach, underLoad } from "./measure";
import { readsOf, writesOf } from "./requests";

type Run = { scale: number; serverUrl: string | undefined };

const { values: options } = parseArgs({
  options: {
    scale: { type: "string", multiple: true },
    seconds: { type: "string", default: "60" },
    keep: { type: "boolean", default: false },
  },
});

const nameOf = ({ scale, serverUrl }: Run): string => `${serverUrl ? "server" : "embedded"} x${scale}`;

function plannedRuns(serverUrl: string | undefined): Run[] {
  if (options.scale) return options.scale.map((scale) => ({ scale: Number(scale), serverUrl }));
  return [{ scale: 1, serverUrl: undefined }, ...(serverUrl ? [1, 10].map((scale) => ({ scale, serverUrl })) : [])];
}

function connect({ scale, serverUrl }: Run): Promise<Connection> {
  if (!serverUrl) return createEmbeddedDatabase();
  return createServerDatabase(
    serverUrl,
    options.keep ? `oopsdesk_bench_${String(scale).replace(".", "_")}` : undefined,
  );
}

async function measure(run: Run): Promise<Map<string, number>> {
  const scaled = (count: number): number => Math.ceil(count * run.scale);
  const inventor = new Inventor({ bugs: scaled(6500), reports: scaled(50_000), postings: scaled(600) });
  console.log(`\n${nameOf(run)}`, inventor.size);
  const { url, close } = await connect(run);
  const db = createDatabase(url);
  try {
    await migrate(url);
    if ((await db.bug.count()) === 0) await loadInvented(db, url, inventor);
    const server = await startServer([], { DATABASE_URL: url });
    try {
      const call = await signedInCaller(db, server.url);
      const [reads, writes] = [await readsOf(db, inventor), await writesOf(db, inventor)];
      const times = await timeEach(call, reads, writes);
      if ((await underLoad(call, reads, writes, Number(options.seconds))).length > 0) process.exitCode = 1;
      return times;
    } finally {
      await server.stop();
    }
  } finally {
    await db.$disconnect();
    await close();
  }
}

const table: Record<string, Record<string, number>> = {};
for (const run of plannedRuns(process.env.TEST_DATABASE_URL)) {
  for (const [request, time] of await measure(run)) table[request] = { ...table[request], [nameOf(run)]: time };
  console.log("\nMilliseconds at the 95th percentile");
  console.table(table);
}
