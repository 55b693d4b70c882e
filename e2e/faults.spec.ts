import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { createDatabase } from "@/lib/db/client";
import { openFolder } from "@/lib/db/embedded/open-folder";
import { readMigrations } from "@/lib/db/migrate";
import { inconsistencies } from "@/lib/testing/consistency";
import { bugLines } from "@/lib/testing/crash-logs";
import { createEmptyDatabase, withBlankDatabase } from "@/lib/testing/empty-database";
import { runCli, startCli } from "@/lib/testing/run-cli";
import { type RunningServer, startServer } from "@/lib/testing/server";

let cleanUps: (() => unknown)[] = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  cleanUps = [];
});

const manyBugs = (count: number, prefix = "f") =>
  bugLines(Array.from({ length: count }, (_, index) => ({ name: `${prefix}${index}` })));

async function serve(args: string[], env?: Record<string, string>) {
  const server = await startServer(args, env);
  cleanUps.push(() => server.stop());
  return server;
}

function inspect(url: string) {
  const db = createDatabase(url);
  cleanUps.push(() => db.$disconnect());
  return db;
}

async function maintainerApi(args: string[], env?: Record<string, string>) {
  const token = (await runCli(["token", "create", "test", "--role", "maintainer", ...args], { env })).stdout.trim();
  return ({ url }: RunningServer, path: string, body?: string) =>
    fetch(`${url}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      body,
      headers: { Authorization: `Bearer ${token}` },
    });
}

test("kill -9 during merges loses none that was acknowledged, and leaves none half-done", async () => {
  const folder = mkdtempSync(join(tmpdir(), "oopsdesk-e2e-"));
  cleanUps.push(() => rmSync(folder, { recursive: true }));
  const server = await serve(["--data", await withBlankDatabase(folder)]);
  const api = await maintainerApi(["--data", folder]);
  await api(server, "/reports", manyBugs(60));

  const acknowledged: number[] = [];
  // Each client waits for its answers, or all thirty could be answered before the signal arrives.
  const merges = Array.from({ length: 5 }, async (_, client) => {
    for (let pair = client; pair < 30; pair += 5) {
      const reply = await api(server, `/clusters/${2 * pair + 1}/same`, JSON.stringify({ otherId: 2 * pair + 2 }));
      if (acknowledged.push((await reply.json()).decisionId) === 8) server.process.kill("SIGKILL");
    }
  });
  await Promise.allSettled(merges);

  await serve(["--data", folder]);
  const db = inspect((await openFolder(folder)).url);
  const stored = (await db.decision.findMany()).map(({ id }) => id);
  expect(acknowledged.length).toBeGreaterThanOrEqual(8);
  expect(stored.length).toBeLessThan(30);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect([await db.cluster.count(), await inconsistencies(db)]).toEqual([60 - stored.length, []]);
});

test("when the database goes away the server says so, and carries on when it is back", async () => {
  const database = await createEmptyDatabase();
  cleanUps.push(database.close);
  const target = new URL(database.url);
  const socketFolder = target.searchParams.get("host");
  const sockets = new Set<Socket>();
  const relay = createServer((client) => {
    const port = Number(target.port || 5432);
    const upstream = socketFolder ? connect(`${socketFolder}/.s.PGSQL.${port}`) : connect(port, target.hostname);
    for (const socket of [client, upstream]) sockets.add(socket.on("error", () => {}));
    client.pipe(upstream).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const { port } = relay.address() as AddressInfo;
  const cutOff = () => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  };
  cleanUps.push(cutOff);
  const env = { DATABASE_URL: Object.assign(new URL(target), { host: `127.0.0.1:${port}`, search: "" }).href };
  const server = await serve([], env);
  const api = await maintainerApi([], env);
  expect((await api(server, "/reports", manyBugs(1))).status).toBe(200);

  cutOff();
  const health = await fetch(`${server.url}/api/health`);
  expect([health.status, await health.json()]).toEqual([503, { status: "unavailable", database: "down" }]);
  expect(await (await api(server, "/reports", manyBugs(2))).json()).toMatchObject({ error: { code: "unavailable" } });

  await once(relay.listen(port, "127.0.0.1"), "listening");
  expect((await fetch(`${server.url}/api/health`)).status).toBe(200);
  expect(await (await api(server, "/reports", manyBugs(2))).json()).toMatchObject({ added: 1, unchanged: 1 });
  await expect
    .poll(async () => (await api(server, "/suggestions")).json(), { timeout: 120_000 })
    .toMatchObject({ waitingBugs: 0 });
});

test("two servers and two workers share a database, and one of each is killed mid-work", async () => {
  test.skip(!process.env.TEST_DATABASE_URL, "needs a Postgres server in TEST_DATABASE_URL");
  test.setTimeout(400_000);
  const database = await createEmptyDatabase();
  cleanUps.push(database.close);
  const env = { DATABASE_URL: database.url };
  const [doomed, survivor] = await Promise.all([serve(["--no-jobs"], env), serve(["--no-jobs"], env)]);
  const db = inspect(database.url);
  expect(await db.$queryRaw`SELECT id FROM _prisma_migrations`).toHaveLength(readMigrations().length);

  const api = await maintainerApi([], env);
  const file = manyBugs(800);
  const interrupted = api(doomed, "/reports", file).catch(() => "cut off");
  await expect.poll(() => db.report.count(), { intervals: [10] }).toBeGreaterThan(0);
  await doomed.stop("SIGKILL");
  expect(await interrupted).toBe("cut off");
  expect((await api(survivor, "/reports", file)).status).toBe(200);

  const startWorker = () => {
    const worker = startCli(["worker"], { env });
    worker.stderr.resume();
    worker.stdout.resume();
    cleanUps.push(() => worker.kill("SIGKILL"));
    return worker;
  };
  const first = startWorker();
  await expect.poll(() => db.bugSignature.count(), { intervals: [10] }).toBeGreaterThan(0);
  startWorker();
  first.kill("SIGKILL");
  expect(await db.pendingMatch.count()).toBeGreaterThan(0);
  await expect.poll(() => db.pendingMatch.count(), { timeout: 300_000 }).toBe(0);

  expect([await db.report.count(), await db.bugSignature.count(), await inconsistencies(db)]).toEqual([800, 800, []]);
  const indexedTwice = (await db.similarityToken.findMany()).filter(
    ({ bugs, count }) => new Set(bugs).size < bugs.length || count > 800,
  );
  expect(indexedTwice).toEqual([]);
});
