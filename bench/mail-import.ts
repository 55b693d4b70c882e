/**
 * Time and memory to import mail into a new embedded database, and the time that the series pages' queries then take.
 * Usage: npx tsx bench/mail-import.ts [--copies N] MBOX[.gz]...
 * With --copies, the mail is repeated under other ids and senders, to make a larger archive.
 */
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { median } from "@/lib/cost/statistics";
import type { Database } from "@/lib/db/client";
import { openDatabase } from "@/lib/db/open";
import { formatBytes } from "@/lib/input/limits";
import { openPaths } from "@/lib/input/open-paths";
import { OPERATOR } from "@/lib/services/actor";
import { runImport } from "@/lib/services/import/run-import";
import { getDiscussion } from "@/lib/services/series/get-discussion";
import { getPatches } from "@/lib/services/series/get-patches";
import { requireSeries } from "@/lib/services/series/get-series";
import { listSeries, seriesSubsystems } from "@/lib/services/series/list-series";

const PASSES = 7;

function writeCopies(paths: string[], copies: number, target: string): void {
  for (let copy = 0; copy < copies; copy++) {
    for (const path of paths) {
      const text = (path.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString("latin1");
      const renamed = text.replace(/<(?=[^<>\s]+@)|^From: "?(?=.*<)|^change-id: /gm, `$&c${copy}-`);
      appendFileSync(target, copy === 0 ? text : renamed, "latin1");
    }
  }
}

async function printQueryTimes(db: Database): Promise<void> {
  const busiest = await db.posting.findFirstOrThrow({ orderBy: { replyCount: "desc" } });
  const largest = await db.posting.findFirstOrThrow({ orderBy: { insertions: "desc" } });
  const queries = {
    list: () => Promise.all([listSeries(db, {}), seriesSubsystems(db)]),
    search: () => listSeries(db, { q: "fix leak" }),
    series: () => requireSeries(db, busiest.id),
    [`discussion of ${busiest.replyCount} replies`]: () => getDiscussion(db, busiest.id, { page: 1, perPage: 200 }),
    [`patches of ${largest.insertions} lines`]: () => getPatches(db, largest.id),
  };
  for (const [name, query] of Object.entries(queries)) {
    const times: number[] = [];
    for (let pass = 0; pass < PASSES; pass++) {
      const started = performance.now();
      await query();
      times.push(performance.now() - started);
    }
    console.log(`${name}: median ${median(times)?.toFixed(0)} ms`);
  }
}

const { values, positionals } = parseArgs({
  options: { copies: { type: "string", default: "1" } },
  allowPositionals: true,
});
const folder = mkdtempSync(join(tmpdir(), "oopsdesk-bench-"));
try {
  const mailbox = join(folder, "mbox");
  writeCopies(positionals, Number(values.copies), mailbox);
  const { db, close } = await openDatabase({ data: join(folder, "data") });
  const [started, before] = [performance.now(), process.cpuUsage()];
  const { added, unchanged, rejected } = await runImport(db, OPERATOR, openPaths([mailbox]));
  const { user, system } = process.cpuUsage(before);
  const seconds = `${((performance.now() - started) / 1000).toFixed(0)} s, ${((user + system) / 1e6).toFixed(0)} s of CPU`;
  console.log(`${formatBytes(statSync(mailbox).size)}: ${added} added, ${unchanged} unchanged, ${rejected} rejected`);
  console.log(`${await db.posting.count()} postings in ${await db.series.count()} series`);
  console.log(`${seconds}, ${formatBytes(process.resourceUsage().maxRSS * 1024)} of memory at most`);
  await printQueryTimes(db);
  await close();
} finally {
  rmSync(folder, { recursive: true });
}
