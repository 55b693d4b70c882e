// What a page costs the server and the reader, without a browser. Time is left to the benchmark.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, test } from "@playwright/test";
import { API_ROOT } from "@/lib/api/address";
import { createDatabase } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { createEmptyDatabase } from "@/lib/testing/empty-database";
import { largestInputs } from "@/lib/testing/largest-inputs";
import { plantDesk } from "@/lib/testing/planted-desk";
import { runCli } from "@/lib/testing/run-cli";
import { startServer } from "@/lib/testing/server";
import { signedInHeaders } from "@/lib/testing/signed-in-caller";
import { routesOf } from "./support/routes";

const MOST_QUERIES = 15;
const MOST_BYTES = 500_000;

/** Stands between the server and its database, and counts the statements that pass. */
async function countingProxy(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const folder = target.searchParams.get("host");
  const counter = { statements: 0 };
  const proxy = createServer((client) => {
    const database = folder
      ? connect(`${folder}/.s.PGSQL.${target.port}`)
      : connect(Number(target.port || 5432), target.hostname);
    for (const socket of [client, database]) socket.setNoDelay().on("error", () => {});
    client.pipe(database).pipe(client);
    // Each statement starts a write, as a Parse or a Query message. A new connection's settings are not the page's.
    client.on("data", (bytes) => {
      if (/^[PQ]\0[\s\S]{3}(?!SET )/.test(bytes.toString("latin1", 0, 9))) counter.statements++;
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const url = Object.assign(new URL(target), { host: `127.0.0.1:${proxy.address().port}` });
  url.searchParams.delete("host");
  return { url: url.href, counter, close: () => proxy.close() };
}

test("no page makes over 15 queries or weighs over 500 KB, whatever it shows", async () => {
  const database = await createEmptyDatabase();
  await migrate(database.url);
  const [db, proxy] = [createDatabase(database.url), await countingProxy(database.url)];
  const server = await startServer(["--no-jobs"], { DATABASE_URL: proxy.url });
  try {
    const [admin, maintainer] = [await signedInHeaders(db, "admin"), await signedInHeaders(db, "maintainer")];
    const call = async (method, path, given?) => {
      const body = given instanceof Buffer ? given : JSON.stringify(given);
      return (await fetch(`${server.url}${API_ROOT}${path}`, { method, body, headers: admin })).json();
    };
    await call("POST", "/sample");
    const { postingId } = await plantDesk(call, "open", "team");
    await plantDesk(call, "secret", "private");
    await runCli(["worker", "--until-idle"], { env: { DATABASE_URL: database.url } });
    // These are not yet ranked or checked, which gives their pages more to do.
    for (const text of Object.values(largestInputs(2000))) await call("POST", "/reports", Buffer.from(text));
    const crowd = await db.cluster.findFirstOrThrow({ where: { bugCount: 2000 } });
    const tried = await db.posting.findMany({ where: { title: { startsWith: "crowd:" } } });
    const run = { bugId: crowd.leadBugId, runner: "Test", runs: 3, crashes: 1 };
    await db.testRun.createMany({ data: tried.map(({ id }) => ({ ...run, postingId: id })) });

    const clusters = await db.cluster.findMany({ where: { circleId: null }, orderBy: { id: "asc" } });
    const series = await db.series.findMany({
      where: { circleId: null, id: { notIn: tried.slice(1).map(({ id }) => id) } },
      orderBy: { id: "asc" },
    });
    const essay = await db.message.findUniqueOrThrow({
      where: { messageId: "essay@example.org" },
      select: { id: true },
    });
    const paths = [
      ...routesOf("page.tsx")
        .filter((route) => !route.includes("[id]"))
        .map((route) => route.replace("[subsystem]", "net")),
      ...["waiting", "new", "duplicates", "unsure", "snoozed"].map((tab) => `/?tab=${tab}`),
      ...["/clusters?q=0123456789ab", "/series?q=0123456789ab", `/mail/${essay.id}`],
      ...clusters.map(({ id }) => `/clusters/${id}`),
      ...series.flatMap(({ id }) =>
        ["patches", "discussion", "changes", "cost"].map((tab) => `/series/${id}?tab=${tab}`),
      ),
      ...series.slice(-2).map(({ id }) => `/series/${id}?page=2`),
    ];
    const costly: string[] = [];
    for (const path of paths) {
      // A page that adds up everything costs most when something has changed.
      await db.keptReport.deleteMany();
      await db.posting.update({ where: { id: postingId }, data: { pending: false } });
      proxy.counter.statements = 0;
      const headers = path.startsWith("/settings") ? admin : maintainer;
      const page = await (await fetch(`${server.url}${path}`, { headers, redirect: "manual" })).text();
      const [queries, bytes] = [proxy.counter.statements, Buffer.byteLength(page)];
      expect.soft(queries, path).toBeGreaterThan(0);
      expect.soft(page, path).not.toMatch(/data-dgst="\d|\$RX\("[^"]*","\d/);
      if (queries > MOST_QUERIES || bytes > MOST_BYTES) costly.push(`${path}: ${queries} queries, ${bytes} bytes`);
    }
    expect(costly).toEqual([]);
  } finally {
    await server.stop();
    proxy.close();
    await db.$disconnect();
    await database.close();
  }
});
