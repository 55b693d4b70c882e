// Times the cost reports on real mail, and again with every series copied until there are about 6,000 postings.
// Usage: npx tsx bench/burden.ts MAILBOX...   (embedded database, or a new one on the server in TEST_DATABASE_URL)
import { printTable } from "@/lib/cli/output";
import { median } from "@/lib/cost/statistics";
import { refreshStatistics } from "@/lib/db/bulk";
import { createDatabase, type Database } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { openPaths } from "@/lib/input/open-paths";
import { OPERATOR } from "@/lib/services/actor";
import { burdenReport } from "@/lib/services/costs/burden-report";
import { COST_SETTINGS } from "@/lib/services/costs/cost-settings";
import { seriesCost } from "@/lib/services/costs/series-cost";
import { aiReviewReport } from "@/lib/services/findings/ai-review-report";
import { runImport } from "@/lib/services/import/run-import";
import { writeSetting } from "@/lib/services/settings";
import { createEmptyDatabase } from "@/lib/testing/empty-database";

const LARGE_POSTINGS = 6000;
const RUNS = 5;
const ID_STEP = 1_000_000;

/** The columns that each copy must change: ids are shifted, and unique texts get a prefix. */
const COPIED = {
  Series: { ids: ["id", "latestPostingId"], texts: [] },
  Posting: { ids: ["id", "seriesId"], texts: ["rootMessageId"] },
  Patch: { ids: ["id", "postingId"], texts: ["messageId"] },
  Message: { ids: ["id", "postingId"], texts: ["messageId"] },
  Finding: { ids: ["id", "postingId"], texts: ["importKey"] },
};

async function copySeries(db: Database, copies: number): Promise<void> {
  for (const [table, { ids, texts }] of Object.entries(COPIED)) {
    const changes = [
      ...ids.map((column) => `'${column}', t."${column}" + n * ${ID_STEP}`),
      ...texts.map((column) => `'${column}', n || ':' || t."${column}"`),
    ];
    await db.$executeRawUnsafe(`
      INSERT INTO "${table}" SELECT copy.* FROM "${table}" t, generate_series(1, ${copies}) n,
        jsonb_populate_record(t, jsonb_build_object(${changes.join(", ")})) copy`);
  }
  await refreshStatistics(db);
}

async function timeReports(db: Database): Promise<(string | number)[][]> {
  const postings = await db.posting.count();
  const longest = await db.series.findFirstOrThrow({ orderBy: { replyCount: "desc" } });
  const reports = {
    "burden, after a change": async () => {
      await writeSetting(db, COST_SETTINGS, COST_SETTINGS.fallback);
      await burdenReport(db, {});
    },
    "burden, again": () => burdenReport(db, {}),
    "AI reviewers": () => aiReviewReport(db, {}),
    "the series with most replies": () => seriesCost(db, longest.id),
  };
  const rows = [];
  for (const [name, report] of Object.entries(reports)) {
    const [wall, cpu]: [number[], number[]] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      const [startedAt, usedBefore] = [performance.now(), process.cpuUsage()];
      await report();
      const { user, system } = process.cpuUsage(usedBefore);
      wall.push(performance.now() - startedAt);
      cpu.push((user + system) / 1000);
    }
    rows.push([postings, name, Math.round(median(wall) ?? 0), Math.round(median(cpu) ?? 0)]);
  }
  return rows;
}

const { url, close } = await createEmptyDatabase();
await migrate(url);
const db = createDatabase(url);
try {
  await runImport(db, OPERATOR, openPaths(process.argv.slice(2)));
  const asImported = await timeReports(db);
  await copySeries(db, Math.round(LARGE_POSTINGS / (await db.posting.count())) - 1);
  printTable(["postings", "report", "median ms", "median CPU ms"], [...asImported, ...(await timeReports(db))]);
} finally {
  await db.$disconnect();
  await close();
}
