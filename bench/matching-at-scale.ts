// Times one new crash, patch or description on a large desk, in a scratch database on the server that TEST_DATABASE_URL
// names: npx tsx bench/matching-at-scale.ts BUGS.jsonl.gz PATCHES.jsonl.gz
import { spawnSync } from "node:child_process";
import { printText } from "@/lib/cli/output";
import { chunked } from "@/lib/collections";
import { quantile } from "@/lib/cost/statistics";
import { insertRows } from "@/lib/db/bulk";
import { createDatabase, type Database } from "@/lib/db/client";
import { refreshStatistics } from "@/lib/db/housekeeping";
import { migrate } from "@/lib/db/migrate";
import { openPaths } from "@/lib/input/open-paths";
import { Spool } from "@/lib/input/spool";
import { OPERATOR } from "@/lib/services/actor";
import { runImport } from "@/lib/services/import/run-import";
import { bugSpecimens, patchSpecimens } from "@/lib/services/reports/load-specimens";
import { storeRecords } from "@/lib/services/reports/store-records";
import { writeSetting } from "@/lib/services/settings";
import { matchPending } from "@/lib/services/suggestions/match-pending";
import { nearestBugs } from "@/lib/services/suggestions/nearest-bugs";
import { INDEX_STATE, rowIdOf } from "@/lib/services/suggestions/stored-index";
import { kindOf, type Profile, profileOf, tokensOf } from "@/lib/suggestions/profile";
import { encodeProfile } from "@/lib/suggestions/profile-bytes";
import { MODEL_VERSION } from "@/lib/suggestions/rank";
import { trainedRarities } from "@/lib/suggestions/rarity";
import { TokenIndex } from "@/lib/suggestions/token-index";
import { createEmptyDatabase } from "@/lib/testing/empty-database";
import { mboxText, patchBody } from "@/lib/testing/mail";
import {
  inWords,
  type LabelledBug,
  type LabelledPatch,
  readLabelledBugs,
  readLabelledPatches,
} from "@/training/ranker-replays";

const SIZE = { Bug: 65_000, Patch: 50_000 };
const TIMED = 100;
const WARM_UPS = 10;
const RARE_SHARE = 0.001;

const [bugsPath, patchesPath, filledUrl] = process.argv.slice(2);
if (!bugsPath || !patchesPath)
  throw new Error("Usage: npx tsx bench/matching-at-scale.ts BUGS.jsonl.gz PATCHES.jsonl.gz");

async function storeBugs(db: Database, bugs: LabelledBug[]): Promise<void> {
  const records = bugs.map(({ id, title, date, report }) => ({
    outsideIds: [{ source: "syzbot" as const, id }],
    title,
    logs: [{ bytes: Buffer.from(report), date: new Date(date) }],
  }));
  for (const some of chunked(records, 200)) await storeRecords(db, some, { source: "bench" });
}

async function storePatches(db: Database, patches: LabelledPatch[]): Promise<void> {
  const mail = patches.map(({ id, author, date, title, message, diff }) => ({
    id,
    hour: (Date.parse(date) - Date.UTC(2026, 2, 2)) / 3_600_000,
    from: `${author} <${author}@example.org>`,
    subject: `[PATCH] ${title}`,
    body: patchBody(message, diff),
  }));
  const spool = new Spool();
  const path = await spool.save([Buffer.from(mboxText(mail))]);
  await runImport(db, OPERATOR, openPaths([path])).finally(() => spool.discard());
}

/** A copy has names of its own for a quarter of its rare terms, so the index grows both wider and deeper. */
function copyOf(profile: Profile, copy: number): Profile {
  const [tokens, rarity] = [tokensOf(profile), trainedRarities()[kindOf(profile)]];
  const isRenamed = (term: number, at: number): boolean =>
    term % 4 === 0 && rarity.share(tokens[at] as number) < RARE_SHARE;
  return { ...profile, terms: profile.terms.map((term, at) => (isRenamed(term, at) ? term ^ (copy << 20) : term)) };
}

/** Copies the table's rows until it is full, and writes their index without ranking them, which would take an hour. */
async function multiply(db: Database, table: keyof typeof SIZE): Promise<number> {
  const ids = (await db.$queryRawUnsafe<{ id: number }[]>(`SELECT id FROM "${table}" ORDER BY id`)).map(({ id }) => id);
  const profiles: Profile[] = [];
  for (const some of chunked(ids, 200)) {
    const specimens = await (table === "Bug" ? bugSpecimens : patchSpecimens)(db, some);
    for (const specimen of specimens.values()) profiles.push(profileOf(specimen));
  }
  const [first, last] = [(ids.at(-1) ?? 0) + 1, (ids.at(-1) ?? 0) + SIZE[table] - ids.length];
  await db.$executeRawUnsafe(
    `INSERT INTO "${table}" SELECT copy.* FROM generate_series(${first}, ${last}) AS n
    JOIN "${table}" original ON original.id = ($1::int[])[1 + (n - ${first}) % ${ids.length}],
    jsonb_populate_record(original, jsonb_build_object('id', n, 'messageId', 'copy-' || n)) AS copy`,
    ids,
  );
  await db.$executeRawUnsafe(`SELECT setval(pg_get_serial_sequence('"${table}"', 'id'), ${last})`);
  const index = new TokenIndex(table === "Bug" ? "crash" : "patch");
  const places = Array.from({ length: SIZE[table] }, (_, place) => place);
  for (const some of chunked(places, 500)) {
    const rows = some.map((place) => {
      const id = ids[place] ?? first + place - ids.length;
      const profile = copyOf(profiles[place % ids.length] as Profile, Math.floor(place / ids.length));
      index.add(id, profile);
      return { id, profile: encodeProfile(profile), isSample: false };
    });
    if (table === "Patch")
      await db.patchSignature.createMany({ data: rows.map(({ id, ...row }) => ({ ...row, patchId: id })) });
    else
      await db.bugSignature.createMany({
        data: rows.map(({ id, ...row }) => ({ ...row, bugId: id, fingerprint: "" })),
      });
  }
  for (const some of chunked([...index.postings], 20_000)) {
    const rows = some.map(([token, posting]) => ({ id: rowIdOf(index.kind, token), ...posting }));
    await insertRows(db, "SimilarityToken", rows);
  }
  return last;
}

const isHeldBack = (_: unknown, at: number): boolean => at % 40 === 0;
const isKnown = (item: unknown, at: number): boolean => !isHeldBack(item, at);

async function fill(db: Database, bugs: LabelledBug[], patches: LabelledPatch[]): Promise<void> {
  await storeBugs(db, bugs);
  await storePatches(db, patches);
  await db.pendingMatch.deleteMany();
  await multiply(db, "Bug");
  const lastPatchId = await multiply(db, "Patch");
  const sizes = { crash: SIZE.Bug, words: 0, patch: SIZE.Patch };
  await writeSetting(db, INDEX_STATE, { modelVersion: MODEL_VERSION, revision: 1, sizes, lastPatchId });
  await refreshStatistics(db);
  printText(
    `${await db.bug.count()} bugs, ${await db.patch.count()} patches, ${await db.similarityToken.count()} tokens`,
  );
}

async function measure(db: Database, bugs: LabelledBug[], patches: LabelledPatch[]): Promise<void> {
  const times = new Map<string, number[]>();
  const timed = async (what: string, work: () => Promise<unknown>): Promise<void> => {
    const [started, used] = [performance.now(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(used);
    const spent = { [what]: performance.now() - started, [`${what} (Node's CPU time)`]: (user + system) / 1000 };
    for (const [name, time] of Object.entries(spent)) times.set(name, [...(times.get(name) ?? []), time]);
  };
  for (const [at, patch] of patches.slice(0, WARM_UPS + TIMED).entries()) {
    if (at === WARM_UPS) times.clear();
    const [bug, { title, message, diff }] = [bugs[at] as LabelledBug, patch];
    await timed("pasted crash, explained", () => nearestBugs(db, bug.report));
    await timed("pasted description, explained", () => nearestBugs(db, `${title}\n\n${inWords(message)}`));
    await timed("pasted patch, explained", () => nearestBugs(db, `${title}\n\n${message}\n${diff}`));
    await storeBugs(db, [bug]);
    await timed("new crash, matched and committed", () => matchPending(db));
    await storePatches(db, [patch]);
    await timed("new patch, matched and committed", () => matchPending(db));
  }
  for (const [what, own] of times) {
    printText(`${what}: median ${quantile(own, 0.5)?.toFixed(0)} ms, p95 ${quantile(own, 0.95)?.toFixed(0)} ms`);
  }
  printText(`Peak memory: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`);
}

const chosen = filledUrl ? isHeldBack : isKnown;
const [bugs, patches] = [readLabelledBugs(bugsPath).filter(chosen), readLabelledPatches(patchesPath).filter(chosen)];
if (filledUrl) {
  const db = createDatabase(filledUrl);
  await measure(db, bugs, patches).finally(() => db.$disconnect());
} else {
  const { url, close } = await createEmptyDatabase();
  const db = createDatabase(url);
  try {
    await migrate(url);
    await fill(db, bugs, patches);
    // In a process of its own, whose memory is that of a server and not of the filling.
    spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1), url], { stdio: "inherit" });
  } finally {
    await db.$disconnect();
    await close();
  }
}
