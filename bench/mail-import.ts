/**
 * Usage: npx tsx bench/mail-import.ts [--only import|chain|upload|command|source]... MBOX[.gz]
 *   import   `oopsdesk import` against `oopsdesk series` on the mailbox
 *   chain    a reply chain of 5,000 against one of 500, and one more reply to each
 *   upload, command, source   /series while a server takes the mailbox in that way
 * It uses scratch databases on the server in TEST_DATABASE_URL, or else embedded ones.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, openAsBlob, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { PROGRESS_MEDIA_TYPE } from "@/lib/api/address";
import { createDatabase, type Database } from "@/lib/db/client";
import { openFolder } from "@/lib/db/embedded/open-folder";
import { openPaths } from "@/lib/input/open-paths";
import { readMailbox } from "@/lib/sources/mailbox";
import { createServerDatabase } from "@/lib/testing/empty-database";
import { mboxText, type TestMail } from "@/lib/testing/mail";
import { runCli } from "@/lib/testing/run-cli";
import { startServer } from "@/lib/testing/server";
import { type Call, describeTimes, signedInCaller } from "@/lib/testing/signed-in-caller";

type Env = Record<string, string>;

const PAUSE_MS = 500;
const PRINT_USAGE = "process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))";

const { values, positionals } = parseArgs({
  options: { only: { type: "string", multiple: true } },
  allowPositionals: true,
});
const mailbox = positionals[0] as string;
const folder = mkdtempSync(join(tmpdir(), "oopsdesk-bench-"));

/** Prints what a command took, and returns its seconds. */
async function timed(label: string, args: string[], env: Env = {}): Promise<number> {
  const startedAt = performance.now();
  const { status, stderr } = await runCli(args, {
    env: { ...env, NODE_OPTIONS: `--import=data:text/javascript,${PRINT_USAGE}` },
  });
  if (status !== 0) throw new Error(stderr);
  const seconds = (performance.now() - startedAt) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1) as string);
  const cpu = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  console.log(`${label}: ${seconds.toFixed(1)} s, ${cpu} s of CPU, ${Math.round(maxRSS / 1024)} MB`);
  return seconds;
}

/** The database is made and migrated first, as it is by a first start. */
async function inNewDatabase<Result>(work: (env: Env) => Promise<Result>): Promise<Result> {
  const scratch = process.env.TEST_DATABASE_URL ? await createServerDatabase(process.env.TEST_DATABASE_URL) : undefined;
  const env = { DATABASE_URL: scratch?.url ?? "", OOPSDESK_DATA: mkdtempSync(join(folder, "data-")) };
  await timed("making the database", ["user", "list"], env);
  return work(env).finally(scratch?.close);
}

async function compareWithSeries(): Promise<void> {
  const listing = await timed("series", ["series", mailbox]);
  const importing = await inNewDatabase((env) => timed("import", ["import", mailbox], env));
  console.log(`import takes ${(importing / listing).toFixed(2)} times as long`);
}

/** Each reply answers the one before, and names up to 100 above it. */
function importChain(length: number): Promise<number> {
  const ids = Array.from({ length: length + 2 }, (_, index) => `m${index}`);
  const mails = ids.map((id, index): TestMail => {
    const subject = `${index ? "Re: " : ""}[PATCH] widget: close`;
    return { id, subject, under: ids.slice(Math.max(0, index - 100), index), hour: index };
  });
  const [chain, reply] = [join(folder, "chain"), join(folder, "reply")];
  writeFileSync(chain, mboxText(mails.slice(0, -1)));
  writeFileSync(reply, mboxText(mails.slice(-1)));
  return inNewDatabase(async (env) => {
    const seconds = await timed(`a chain of ${length}`, ["import", chain], env);
    await timed("one more reply", ["import", reply], env);
    return seconds;
  });
}

async function compareChains(): Promise<void> {
  const [short, long] = [await importChain(500), await importChain(5000)];
  console.log(`the longer chain takes ${(long / short).toFixed(1)} times as long`);
}

/** The mailbox as a public-inbox mirror: a commit for each message. */
async function writeMirror(): Promise<string> {
  const [path, stream] = [join(folder, "0.git"), [] as Buffer[]];
  for await (const opened of openPaths([mailbox])) {
    for await (const item of "file" in opened ? readMailbox(opened.file) : []) {
      if ("rejection" in item) continue;
      const commit = "commit refs/heads/master\ncommitter - <-> 0 +0000\ndata 0\nM 100644 inline m\n";
      stream.push(Buffer.from(`${commit}data ${item.bytes.length}\n`), item.bytes);
    }
  }
  execFileSync("git", ["init", "--quiet", "--bare", path]);
  execFileSync("git", ["-C", path, "fast-import", "--quiet"], { input: Buffer.concat(stream) });
  return path;
}

async function follow(path: string, call: Call, db: Database): Promise<void> {
  await call(
    "/api/v1/sources",
    new Blob([JSON.stringify({ kind: "public-inbox", path })], { type: "application/json" }),
  );
  while (!(await db.source.count({ where: { OR: [{ lastSuccessAt: { not: null } }, { lastError: { not: null } }] } })))
    await sleep(2000);
}

function browseDuring(way: string, read: (call: Call, db: Database, env: Env) => Promise<unknown>): Promise<void> {
  return inNewDatabase(async (env) => {
    const server = await startServer([], env);
    const shared = env.DATABASE_URL ? undefined : await openFolder(env.OOPSDESK_DATA as string);
    const db = createDatabase(shared?.url ?? (env.DATABASE_URL as string));
    try {
      const call = await signedInCaller(db, server.url);
      await call("/series");
      const [times, startedAt] = [[] as number[], performance.now()];
      const reading = read(call, db, env).then(() => true);
      while (!(await Promise.race([reading, sleep(PAUSE_MS)]))) times.push(await call("/series"));
      const seconds = ((performance.now() - startedAt) / 1000).toFixed(0);
      console.log(`${way}: ${await db.message.count()} messages in ${seconds} s; /series: ${describeTimes(times)}`);
    } finally {
      await db.$disconnect();
      await server.stop();
      await shared?.close();
    }
  });
}

const PARTS: Record<string, () => Promise<void>> = {
  import: compareWithSeries,
  chain: compareChains,
  upload: () =>
    browseDuring("upload", async (call) => call("/api/v1/reports", await openAsBlob(mailbox), PROGRESS_MEDIA_TYPE)),
  command: () => browseDuring("command", (_call, _db, env) => timed("import", ["import", mailbox], env)),
  source: () => writeMirror().then((path) => browseDuring("source", (call, db) => follow(path, call, db))),
};

try {
  for (const part of values.only ?? Object.keys(PARTS)) await PARTS[part]?.();
} finally {
  rmSync(folder, { recursive: true });
}
