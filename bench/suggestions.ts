// The server's suggestions on a real file: npx tsx bench/suggestions.ts LABELLED.jsonl.gz
// Uses an embedded database, or a new one on the server that TEST_DATABASE_URL names.
import { setTimeout as sleep } from "node:timers/promises";
import { printText } from "@/lib/cli/output";
import { chunked } from "@/lib/collections";
import { quantile } from "@/lib/cost/statistics";
import { createDatabase } from "@/lib/db/client";
import { refreshStatistics } from "@/lib/db/housekeeping";
import { migrate } from "@/lib/db/migrate";
import { matchInputs } from "@/lib/db/queries/match-inputs";
import { OPERATOR } from "@/lib/services/actor";
import { loadSpecimens } from "@/lib/services/reports/load-specimens";
import { storeRecords } from "@/lib/services/reports/store-records";
import { writeSetting } from "@/lib/services/settings";
import { compareClusters } from "@/lib/services/suggestions/compare-clusters";
import { listSuggestions, readQueue } from "@/lib/services/suggestions/list-suggestions";
import { hasPendingMatches, matchPending } from "@/lib/services/suggestions/match-pending";
import { nearestBugs } from "@/lib/services/suggestions/nearest-bugs";
import { INDEX_STATE, StoredIndex } from "@/lib/services/suggestions/stored-index";
import { profileOf } from "@/lib/suggestions/profile";
import { createEmptyDatabase } from "@/lib/testing/empty-database";
import { type Arrival, arrivals, readLabelledBugs } from "@/training/ranker-replays";
import { type Answers, commandAnswers, recallOf } from "./duplicate-scoring";

const NEW_CRASHES = 200;

const [path] = process.argv.slice(2);
if (!path) throw new Error("Usage: npx tsx bench/suggestions.ts LABELLED.jsonl.gz");
const everything = arrivals(readLabelledBugs(path), "dated");
const connection = await createEmptyDatabase();
await migrate(connection.url);
const db = createDatabase(connection.url);

/** Without their fixes, so that every bug stays open and the queue is as long as it can be. */
async function store(bugs: Arrival[]): Promise<number[]> {
  const ids: number[] = [];
  for (const some of chunked(bugs, 200)) {
    const records = some.map(({ bug, title, date, log }) => ({
      outsideIds: [{ source: "syzbot" as const, id: bug.id }],
      title,
      logs: [{ bytes: Buffer.from(log), date: date ?? undefined }],
    }));
    ids.push(...(await storeRecords(db, records, { source: "bench" })).flatMap(({ bugIds }) => bugIds));
  }
  return ids;
}

async function millisecondsFor(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function printTimes(what: string, times: number[]): void {
  const at = (fraction: number): string => `${quantile(times, fraction)?.toFixed(0)} ms`;
  printText(`${what}: median ${at(0.5)}, p95 ${at(0.95)}, worst ${at(1)} (${times.length} times)`);
}

/** The index is opened afresh for each few bugs, so that its shortlists come from the database's rows. */
async function databaseAnswers(ids: number[]): Promise<Answers> {
  const placeOf = new Map(ids.map((id, place) => [id, place]));
  const answers: Answers = [];
  for (const some of chunked(ids, 32)) {
    const index = await StoredIndex.open(db);
    const bugs = (await matchInputs(db, some)).sort((a, b) => some.indexOf(a.id) - some.indexOf(b.id));
    const profiles = (await loadSpecimens(db, bugs)).map((specimen) => profileOf(specimen));
    await index.load(profiles);
    for (const [at, profile] of profiles.entries()) {
      const ranked = await index.rankBugs(profile);
      answers.push(ranked.map(({ bug, probability }) => ({ bug: placeOf.get(bug) as number, probability })));
      await index.put(some[at] as number, { profile, fingerprint: "", isSample: false });
    }
    await index.save(db);
  }
  return answers;
}

async function compareWithCommand(): Promise<void> {
  const labelled = everything.filter(({ bug }) => bug.group);
  await matchPending(db);
  const [fromDatabase, fromCommand] = [await databaseAnswers(await store(labelled)), await commandAnswers(labelled)];
  const recall = (answers: Answers): string => recallOf(labelled, answers, "test").at10.toFixed(3);
  const firstTen = (answers: Answers, at: number): string => String(answers[at]?.slice(0, 10).map(({ bug }) => bug));
  const alike = labelled.filter((_, at) => firstTen(fromDatabase, at) === firstTen(fromCommand, at)).length;
  printText(`recall@10: database ${recall(fromDatabase)}, command line ${recall(fromCommand)}`);
  printText(`the same ten candidates in the same order: ${alike} of ${labelled.length} bugs`);
}

/** Starts the index again, as a new model does, and meanwhile sees how long a page's query has to wait. */
async function timeBacklog(): Promise<void> {
  await writeSetting(db, INDEX_STATE, INDEX_STATE.fallback);
  await refreshStatistics(db);
  const waits: number[] = [];
  let isBusy = true;
  const probing = (async () => {
    for (; isBusy; await sleep(100)) waits.push(await millisecondsFor(() => db.cluster.findFirst()));
  })();
  const milliseconds = await millisecondsFor(async () => {
    while (await hasPendingMatches(db)) await matchPending(db);
  });
  isBusy = false;
  await probing;
  printText(`backlog: ${await db.bugSignature.count()} bugs in ${(milliseconds / 1000).toFixed(0)} s`);
  printTimes("a query during the backlog", waits);
}

async function timeNewCrashes(crashes: Arrival[]): Promise<void> {
  const times = { pasted: [] as number[], job: [] as number[] };
  for (const crash of crashes) {
    times.pasted.push(await millisecondsFor(() => nearestBugs(db, crash.log)));
    await store([crash]);
    times.job.push(await millisecondsFor(() => matchPending(db)));
  }
  printTimes("one new crash, ranked, indexed and committed", times.job);
  printTimes("one pasted crash, parsed, ranked and explained", times.pasted);
}

async function timePages(): Promise<void> {
  const times = { queue: [] as number[], compare: [] as number[] };
  for (const { bugId, otherBugId } of (await readQueue(db, OPERATOR, {})).pairs.slice(0, 50)) {
    times.queue.push(await millisecondsFor(() => listSuggestions(db, OPERATOR, { page: 1, perPage: 10 })));
    times.compare.push(await millisecondsFor(() => compareClusters(db, bugId, otherBugId)));
  }
  printTimes("the first ten of the queue", times.queue);
  printTimes("one comparison", times.compare);
}

try {
  await compareWithCommand();
  const unlabelled = everything.filter(({ bug }) => !bug.group);
  await store(unlabelled.slice(0, -NEW_CRASHES));
  await timeBacklog();
  await timeNewCrashes(unlabelled.slice(-NEW_CRASHES));
  await timePages();
  const { user, system } = process.cpuUsage();
  printText(`CPU time of this process: ${((user + system) / 1e6).toFixed(0)} s of ${process.uptime().toFixed(0)} s`);
} finally {
  await db.$disconnect();
  await connection.close();
}
