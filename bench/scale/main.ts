/**
 * Imports invented data, then times the pages over HTTP, alone and under load.
 * Usage: npm run bench -- [--scale N] [--seconds N]
 * It uses a scratch database on the server in TEST_DATABASE_URL, or else the embedded one.
 */
import { parseArgs } from "node:util";
import { encode } from "next-auth/jwt";
import { FROM_PAGE_HEADER } from "@/lib/api/address";
import { quantile } from "@/lib/cost/statistics";
import { createDatabase, type Database } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { sessionSecret } from "@/lib/services/access/sign-in";
import { createEmptyDatabase } from "@/lib/testing/empty-database";
import { startServer } from "@/lib/testing/server";
import { Inventor } from "./invent";
import { loadInvented } from "./load";

type Call = (path: string, body?: string) => Promise<number>;
type Reads = Record<string, () => [path: string, body?: string]>;

const WARM_UPS = 5;
const SAMPLES = 20;
const [READERS, WRITERS] = [50, 5];

/** Resolves to the milliseconds until the whole answer was read. */
async function signedInCaller(db: Database, url: string): Promise<Call> {
  const { id } = await db.user.create({ data: { email: "bench@example.org", name: "Bench", role: "admin" } });
  const session = await encode({
    token: { claim: { userId: id, sessionVersion: 1 } },
    secret: await sessionSecret(db),
  });
  const headers = { Cookie: `next-auth.session-token=${session}`, [FROM_PAGE_HEADER]: "1" };
  return async (path, body) => {
    const startedAt = performance.now();
    const reply = await fetch(`${url}${path}`, { method: body ? "POST" : "GET", body, headers, redirect: "error" });
    // A page that fails after it began to stream still has status 200.
    const failed = /data-dgst=|\$RX\(/.test(await reply.text());
    if (!reply.ok || failed) throw new Error(`${path} failed with status ${reply.status}`);
    return performance.now() - startedAt;
  };
}

async function readsOf(db: Database, inventor: Inventor): Promise<Reads> {
  const anyOf = (rows: { id: number }[]): (() => number | undefined) => {
    let turn = 0;
    return () => rows[(turn++ * 7919) % rows.length]?.id;
  };
  const cluster = anyOf(await db.cluster.findMany({ select: { id: true } }));
  const series = anyOf(await db.series.findMany({ select: { id: true } }));
  const fixed = [
    "/",
    "/?tab=duplicates",
    "/clusters",
    "/clusters?status=all&sort=reports&page=20",
    "/compare",
    "/series",
    "/burden",
    "/ai-review",
    "/models",
    "/lifetimes",
  ];
  return {
    ...Object.fromEntries(fixed.map((path) => [path, () => [path]])),
    "/clusters?subsystem=": () => [`/clusters?subsystem=${inventor.pickBug().subsystem}`],
    "/clusters/ID": () => [`/clusters/${cluster()}`],
    "/series/ID": () => [`/series/${series()}`],
    search: () => [`/api/v1/search?q=${inventor.pickBug().callers[0]}`],
    "suggestions for a crash": () => [
      "/api/v1/duplicates/nearest",
      JSON.stringify({ text: inventor.report(inventor.pickBug()) }),
    ],
  };
}

const describe = (times: number[]): string =>
  [0.5, 0.95].map((share) => quantile(times, share)?.toFixed(0).padStart(7)).join("");

async function timeEach(call: Call, reads: Reads): Promise<void> {
  console.log(`${"milliseconds".padEnd(44)} median    p95`);
  for (const [name, read] of Object.entries(reads)) {
    const times: number[] = [];
    for (let sample = 0; sample < WARM_UPS + SAMPLES; sample++) times.push(await call(...read()));
    console.log(`${name.padEnd(44)}${describe(times.slice(WARM_UPS))}`);
  }
}

async function underLoad(call: Call, reads: Reads, inventor: Inventor, seconds: number): Promise<void> {
  const endAt = performance.now() + 1000 * seconds;
  const errors: string[] = [];
  const client = async (next: (turn: number) => [string, string?]): Promise<number[]> => {
    const times: number[] = [];
    for (let turn = 0; performance.now() < endAt; turn++) {
      await call(...next(turn)).then(
        (time) => times.push(time),
        (error) => errors.push(error.message),
      );
    }
    return times;
  };
  const all = Object.values(reads);
  const readers = Array.from({ length: READERS }, (_, reader) =>
    client((turn) => all[(reader + turn) % all.length]?.() ?? ["/"]),
  );
  const writers = Array.from({ length: WRITERS }, () =>
    client(() => ["/api/v1/reports", inventor.report(inventor.pickBug())]),
  );
  for (const [name, clients] of Object.entries({ readers, writers })) {
    const times = (await Promise.all(clients)).flat();
    console.log(
      `${`${clients.length} ${name}, ${times.length} requests in ${seconds} s`.padEnd(44)}${describe(times)}`,
    );
  }
  console.log(`errors: ${errors.length} ${errors[0] ?? ""}`);
  if (errors.length > 0) process.exitCode = 1;
}

const { values } = parseArgs({
  options: { scale: { type: "string", default: "1" }, seconds: { type: "string", default: "60" } },
});
const scaled = (count: number): number => Math.ceil(count * Number(values.scale));
const inventor = new Inventor({ bugs: scaled(6500), reports: scaled(50_000), postings: scaled(600) });
console.log(inventor.size, process.env.TEST_DATABASE_URL ? "on a Postgres server" : "on the embedded database");

const { url, close } = await createEmptyDatabase();
const db = createDatabase(url);
try {
  await migrate(url);
  await loadInvented(db, url, inventor);
  const server = await startServer([], { DATABASE_URL: url });
  try {
    const [call, reads] = [await signedInCaller(db, server.url), await readsOf(db, inventor)];
    await timeEach(call, reads);
    await underLoad(call, reads, inventor, Number(values.seconds));
  } finally {
    await server.stop();
  }
} finally {
  await db.$disconnect();
  await close();
}
