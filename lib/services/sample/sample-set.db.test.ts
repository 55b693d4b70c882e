import { expect, test } from "vitest";
import { bugIdOf, clusterOutline } from "@/lib/testing/clusters";
import { bugLines } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { tableDigests } from "@/lib/testing/table-digests";
import { OPERATOR } from "../actor";
import { readLog } from "../clusters/reports";
import { judgePair } from "../decisions/judge-pair";
import { loadSample, removeSample } from "./sample-set";

const db = testDatabase();

test("the sample shows a shared fix, a recurrence and rival candidates, all marked as invented", async () => {
  await loadSample(db);
  expect(await clusterOutline(db)).toEqual(
    expect.arrayContaining(["fixed: cairn_read_extent×3 + cairn_walk_extents", "open: kiln_submit_status (2)×2"]),
  );
  expect(await db.candidate.count({ where: { bugId: await bugIdOf(db, "lantern_peer_touch") } })).toBe(2);
  expect(await db.report.count({ where: { corrupted: true } })).toBe(0);
  expect([
    await db.cluster.count({ where: { isSample: false } }),
    await db.series.count({ where: { isSample: false } }),
  ]).toEqual([0, 0]);
  await expect(loadSample(db)).rejects.toThrow(/already loaded/);
});

test("removing it leaves the real data exactly as it was", async () => {
  await importFiles(db, { "real.jsonl": bugLines([{ name: "alpha" }]) });
  const before = await tableDigests(db);
  await loadSample(db);
  const [id, otherId] = [await bugIdOf(db, "lantern_peer_touch"), await bugIdOf(db, "lantern_queue_xmit")];
  await judgePair(db, OPERATOR, { kind: "same", id, otherId });
  await expect(judgePair(db, OPERATOR, { kind: "same", id, otherId: await bugIdOf(db, "alpha") })).rejects.toThrow(
    /invented/,
  );
  await removeSample(db);
  expect(await tableDigests(db)).toEqual({ ...before, Setting: expect.any(String) });
});

test("a crash that someone imports never joins the sample, so it is not removed with it", async () => {
  await loadSample(db);
  await importFiles(db, { "copy.log": await readLog(db, (await db.report.findFirstOrThrow()).id) });
  await removeSample(db);
  expect(await db.report.count()).toBe(1);
});
