/**
 * Uploads a mailbox to a running server, and watches the server's memory (on Linux) and its pages meanwhile.
 * Usage: npx tsx bench/mail-import.ts [--copies N] MBOX[.gz]...
 * With --copies, the mail is repeated under other ids and senders, to make a larger archive.
 * It uses a scratch database on the server in TEST_DATABASE_URL, or else an embedded one inside Oopsdesk's process.
 */
import { appendFileSync, mkdtempSync, openAsBlob, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import { PROGRESS_MEDIA_TYPE } from "@/lib/api/address";
import { createDatabase } from "@/lib/db/client";
import { openFolder } from "@/lib/db/embedded/open-folder";
import { formatBytes } from "@/lib/input/limits";
import { createServerDatabase } from "@/lib/testing/empty-database";
import { startServer } from "@/lib/testing/server";
import { type Call, describeTimes, signedInCaller } from "@/lib/testing/signed-in-caller";

const PAGES = ["/series", "/clusters", "/api/v1/search?q=leak", "/import"];
const PAUSE_MS = 1000;

/** Gzipped, as archives are served. Returns the size unpacked. */
function writeCopies(paths: string[], copies: number, target: string): number {
  let size = 0;
  for (const path of paths) {
    const text = (path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString("latin1");
    for (let copy = 0; copy < copies; copy++) {
      const renamed = copy ? text.replace(/<(?=[^<>\s]+@)|^From: "?(?=.*<)|^change-id: /gm, `$&c${copy}-`) : text;
      appendFileSync(target, gzipSync(Buffer.from(renamed, "latin1")));
      size += renamed.length;
    }
  }
  return size;
}

function peakMemory(pid: number | undefined): string {
  return formatBytes(1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]));
}

async function browse(call: Call, until: AbortSignal): Promise<number[]> {
  const times: number[] = [];
  while (!until.aborted) {
    times.push(await call(PAGES[times.length % PAGES.length] as string));
    await sleep(PAUSE_MS);
  }
  return times;
}

const { values, positionals } = parseArgs({
  options: { copies: { type: "string", default: "1" } },
  allowPositionals: true,
});
const folder = mkdtempSync(join(tmpdir(), "oopsdesk-bench-"));
const [mailbox, data] = [join(folder, "mbox.gz"), join(folder, "data")];
const size = writeCopies(positionals, Number(values.copies), mailbox);
const scratch = process.env.TEST_DATABASE_URL ? await createServerDatabase(process.env.TEST_DATABASE_URL) : undefined;
const server = await startServer(scratch ? [] : ["--data", data], { DATABASE_URL: scratch?.url ?? "" });
const { url, close } = scratch ?? (await openFolder(data));
const db = createDatabase(url);
try {
  const call = await signedInCaller(db, server.url);
  for (const page of PAGES) await call(page);
  console.log(`Memory before: ${peakMemory(server.process.pid)}`);
  const imported = new AbortController();
  const [milliseconds, times] = await Promise.all([
    call("/api/v1/reports", await openAsBlob(mailbox), PROGRESS_MEDIA_TYPE).finally(() => imported.abort()),
    browse(call, imported.signal),
  ]);
  const { added, unchanged, rejected } = await db.importRun.findFirstOrThrow();
  console.log(`${formatBytes(size)}: ${added} added, ${unchanged} unchanged, ${rejected} rejected`);
  console.log(`${await db.posting.count()} postings in ${await db.series.count()} series`);
  console.log(`${(milliseconds / 1000).toFixed(0)} s, ${peakMemory(server.process.pid)} of memory at most`);
  console.log(`Pages meanwhile: ${describeTimes(times)}`);
} finally {
  await db.$disconnect();
  await server.stop();
  await close();
  rmSync(folder, { recursive: true });
}
