/**
 * Imports invented data, then times the pages over HTTP, alone and under load.
 * Usage: npm run bench -- [--scale N]... [--samples N] [--seconds N] [--keep]
 * With TEST_DATABASE_URL it runs on the embedded database, and on that server at scales 1 and 10. --scale runs on the
 * server alone, if there is one. --keep leaves the server's data in place, and a later run with it does not import again.
 */
import { parseArgs } from "node:util";
import { createDatabase } from "@/lib/db/client";
import type { Connection } from "@/lib/db/embedded/open-folder";
import { migrate } from "@/lib/db/migrate";
import { createEmbeddedDatabase, createServerDatabase } from "@/lib/testing/empty-database";
import { startServer } from "@/lib/testing/server";
import { signedInCaller } from "@/lib/testing/signed-in-caller";
import { Inventor } from "./invent";
import { loadInvented } from "./load";
import { type Site, timeEach, underLoad } from "./measure";
import { readsOf, writesOf } from "./requests";

type Run = { scale: number; serverUrl: string | undefined };

const { values: options } = parseArgs({
  options: {
    scale: { type: "string", multiple: true },
    seconds: { type: "string", default: "60" },
    samples: { type: "string", default: "100" },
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

/** Fills the database unless it is kept, and serves it until `cleanUps` are run. */
async function prepare(run: Run, cleanUps: (() => Promise<void>)[]): Promise<Site> {
  const scaled = (count: number): number => Math.ceil(count * run.scale);
  const inventor = new Inventor({ bugs: scaled(6500), reports: scaled(50_000), postings: scaled(2000) });
  console.log(`\n${nameOf(run)}`, inventor.size);
  const { url, close } = await connect(run);
  const db = createDatabase(url);
  cleanUps.push(close, () => db.$disconnect());
  await migrate(url);
  if ((await db.bug.count()) === 0) await loadInvented(db, url, inventor);
  const server = await startServer([], { DATABASE_URL: url });
  cleanUps.push(() => server.stop());
  const [reads, writes] = [await readsOf(db, inventor), await writesOf(db, inventor)];
  return { name: nameOf(run), call: await signedInCaller(db, server.url), reads, writes };
}

const cleanUps: (() => Promise<void>)[] = [];
try {
  const sites: Site[] = [];
  for (const run of plannedRuns(process.env.TEST_DATABASE_URL)) sites.push(await prepare(run, cleanUps));
  console.log("\nMilliseconds at the 95th percentile");
  console.table(await timeEach(sites, Number(options.samples)));
  for (const site of sites) if ((await underLoad(site, Number(options.seconds))).length > 0) process.exitCode = 1;
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
