import { expect, test } from "vitest";
import { PARSER_VERSION } from "@/lib/crash/parse";
import { job } from "@/lib/jobs/reparse.job";
import { changeClusters } from "@/lib/services/decisions/change-clusters";
import { judgePair } from "@/lib/services/decisions/judge-pair";
import { splitReports } from "@/lib/services/decisions/split-reports";
import { saveNoiseFrames } from "@/lib/services/reports/noise-frames";
import { apiAs } from "@/lib/testing/api";
import { crashLog } from "@/lib/testing/crash-fixtures";
import { bugLines, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { drainJob, importFiles, testDatabase, testDatabaseUrl, testUser } from "@/lib/testing/database";
import { PREFIX_FORMS, RESHAPED_FORMS } from "@/lib/testing/pasted-forms";
import { runCli } from "@/lib/testing/run-cli";
import { reparse } from "./reparse";

const db = testDatabase();

const viaHelper = (caller: string, pid = 1) => useAfterFreeLog("helper", { callers: [caller], pid });

/** Each bug's function and its number of reports. */
async function bugs() {
  const rows = await db.bug.findMany({ where: { absorbedById: null }, orderBy: { title: "asc" } });
  return rows.map((bug) => `${bug.title.replace(/.* in /, "")}: ${bug.reportCount}`);
}

const bugOf = (name: string) => db.bug.findFirstOrThrow({ where: { title: { endsWith: ` in ${name}` } } });

async function skipHelper() {
  await saveNoiseFrames(db, ["helper"]);
  return (await reparse(db, true)).tally;
}

test("the same crash in every pasted form lands in one bug, and so does a protection fault in its function", async () => {
  const lines = crashLog("kasan-use-after-free").split("\n");
  // A JSON document of an unknown shape is refused by the import, since it may be a file of records.
  const forms = Object.entries({ ...PREFIX_FORMS, ...RESHAPED_FORMS }).filter(([name]) => name !== "newlines escaped");
  const files = Object.fromEntries(forms.map(([name, form]) => [`${name.replace(/\W+/g, "_")}.txt`, form(lines)]));
  const summary = await importFiles(db, { ...files, "z.log": crashLog("protection-fault") });
  expect(summary.rejections).toEqual([]);
  expect(await bugs()).toEqual([`lamp_set_level: ${summary.added}`]);
  expect((await reparse(db, true)).tally).toMatchObject({
    reports: summary.added,
    changed: 0,
    moved: 0,
    renamedBugs: 0,
  });
});

test("a preview says what would change, and stores nothing", async () => {
  await importFiles(db, { "a.log": viaHelper("alpha"), "b.log": useAfterFreeLog("other") });
  await saveNoiseFrames(db, ["helper"]);
  const { tally } = await reparse(db, false);
  expect(tally).toMatchObject({ reports: 2, changed: 1, retitled: 1 });
  expect(tally.examples).toMatchObject([{ field: "title", after: "KASAN: slab-use-after-free Read in alpha" }]);
  expect(await bugs()).toEqual(["helper: 1", "other: 1"]);
});

test("applying renames a bug, moves strays to the bugs of their titles, and then has nothing left to do", async () => {
  const files = {
    "a.log": viaHelper("alpha"),
    "b.log": viaHelper("beta"),
    "c.log": viaHelper("gamma"),
    "d.log": useAfterFreeLog("gamma"),
  };
  await importFiles(db, files);
  const before = await bugOf("helper");
  expect(await skipHelper()).toMatchObject({ retitled: 3, moved: 2, renamedBugs: 1 });
  expect(await bugs()).toEqual(["alpha: 1", "beta: 1", "gamma: 2"]);
  expect((await bugOf("alpha")).id).toBe(before.id);
  expect(await skipHelper()).toMatchObject({ changed: 0, moved: 0, renamedBugs: 0 });
  expect(await importFiles(db, files)).toMatchObject({ added: 0, unchanged: 4 });

  await saveNoiseFrames(db, []);
  await reparse(db, true);
  expect(await bugs()).toEqual(["gamma: 1", "helper: 3"]);
});

test("a local bug whose reports now have a syzbot bug's title joins it, and syzbot's titles stay", async () => {
  await importFiles(db, {
    "a.log": viaHelper("alpha"),
    "bugs.jsonl": bugLines([{ name: "alpha" }, { name: "beta", report: viaHelper("delta") }]),
  });
  await db.report.updateMany({ data: { parserVersion: 0 } });
  await skipHelper();
  expect(await bugs()).toEqual(["alpha: 2", "beta: 1"]);
  expect(await db.report.count({ where: { parserVersion: PARSER_VERSION } })).toBe(3);
});

test("decisions outlast it", async () => {
  const person = await testUser(db);
  await importFiles(db, {
    "a.log": viaHelper("alpha"),
    "b.log": viaHelper("alpha", 2),
    "c.log": viaHelper("beta"),
    "d.log": useAfterFreeLog("alpha"),
  });
  const [helper, alpha] = [await bugOf("helper"), await bugOf("alpha")];
  const second = await db.report.findFirstOrThrow({ where: { text: { contains: "fuzzer/2" } } });
  await splitReports(db, person, { id: helper.id, reportIds: [second.id] });
  await judgePair(db, person, { id: helper.id, otherId: alpha.id, kind: "different" });
  await changeClusters(db, person, { ids: [helper.id], action: "subsystems", subsystems: ["usb"], preview: false });
  const state = () =>
    Promise.all([
      db.decision.findMany({ orderBy: { id: "asc" } }),
      db.report.findMany({ select: { id: true, bugId: true }, orderBy: { id: "asc" } }),
      db.cluster.findMany({ select: { id: true, subsystems: true }, orderBy: { id: "asc" } }),
    ]);
  const before = await state();
  expect(await skipHelper()).toMatchObject({ retitled: 3, moved: 0, renamedBugs: 2 });
  expect(await state()).toEqual(before);
  expect(await skipHelper()).toMatchObject({ changed: 0, renamedBugs: 0 });
});

test("a newly found crash gets a report, and the others keep their ids", async () => {
  const log = useAfterFreeLog("first") + useAfterFreeLog("second");
  await importFiles(db, { "a.log": log });
  // As an older parser left it, having missed the first crash.
  await db.report.deleteMany({ where: { position: 0 } });
  const [kept] = await db.report.updateManyAndReturn({ data: { position: 0 } });
  expect((await reparse(db, true)).tally).toMatchObject({ found: 1, changed: 0 });
  expect(await db.report.findUnique({ where: { id: kept!.id } })).toMatchObject({ position: 1, function: "second" });
  expect(await importFiles(db, { "a.log": log })).toMatchObject({ added: 0, unchanged: 2 });
});

test("a crash that is no longer found is kept and says so", async () => {
  await importFiles(db, { "a.log": useAfterFreeLog("first") });
  await db.log.updateMany({ data: { bytes: Buffer.from("all is well") } });
  expect((await reparse(db, true)).tally.lost).toBe(1);
  expect((await reparse(db, true)).tally.changed).toBe(0);
  expect(await db.report.findFirst()).toMatchObject({
    function: "first",
    crash: { problems: [expect.stringContaining("no longer finds")] },
  });
});

test("an admin sets noise frames and reparses through the API", async () => {
  await importFiles(db, { "a.log": viaHelper("alpha") });
  const [admin, maintainer] = [await apiAs(db, "admin"), await apiAs(db, "maintainer")];
  expect((await maintainer("PUT", "/noise-frames", { frames: "helper" })).status).toBe(403);
  expect((await maintainer("POST", "/reparse", {})).status).toBe(403);
  for (const frames of ["*", "a(b"]) expect((await admin("PUT", "/noise-frames", { frames })).status).toBe(400);
  const saved = await admin("PUT", "/noise-frames", { frames: "helper.isra.0+0x2c/0x1f0\r\nacme_*\r\nhelper" });
  expect(await saved.json()).toEqual({ frames: ["acme_*", "helper"] });

  await admin("POST", "/reparse", { apply: true });
  expect((await admin("POST", "/reparse", {})).status).toBe(409);
  await drainJob(db, job);
  expect(await (await admin("GET", "/reparse")).json()).toMatchObject({
    run: { stage: "done", tally: { renamedBugs: 1 } },
  });
  expect(await bugs()).toEqual(["alpha: 1"]);
});

test("the command previews unless told to apply", async () => {
  await importFiles(db, { "a.log": viaHelper("alpha") });
  await saveNoiseFrames(db, ["helper"]);
  const env = { DATABASE_URL: testDatabaseUrl() };
  expect((await runCli(["reparse"], { env })).stdout).toContain("1 of 1 report would change: 1 new title.");
  expect((await runCli(["reparse", "--apply", "--json"], { env })).jsonLines()).toMatchObject([
    { applied: true, renamedBugs: 1 },
  ]);
});
