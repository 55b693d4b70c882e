import { expect, test } from "vitest";
import { attachCandidate } from "@/lib/services/mail/attach-candidate";
import { apiAs } from "@/lib/testing/api";
import { bugIdOf, clusterOutline } from "@/lib/testing/clusters";
import { bugLines } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase } from "@/lib/testing/database";
import { newFile } from "@/lib/testing/patches";
import { tableDigests } from "@/lib/testing/table-digests";
import { OPERATOR } from "../actor";
import { readLog } from "../clusters/reports";
import { judgePair } from "../decisions/judge-pair";
import { changingIdentity } from "../identity/refresh";
import { readSetting } from "../settings";
import { removeSample } from "./remove-sample";
import { isSampleLoaded, loadSample, SAMPLE_TRIMMED } from "./sample-set";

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

test.each(["alone", "as the next version of an invented series"])(
  "someone's own patch on an invented crash, %s, stays with its review and costs",
  async (how) => {
    await loadSample(db);
    const api = await apiAs(db, "maintainer");
    const bugId = await bugIdOf(db, "lantern_peer_touch");
    const previousPostingId =
      how === "alone" ? undefined : (await db.candidate.findFirstOrThrow({ where: { bugId } })).seriesId;
    const text = newFile("net/own.c", "int own;");
    const { postingId } = await changingIdentity(db, (tx) =>
      attachCandidate(tx, OPERATOR, {
        bugId,
        text,
        title: "My own fix",
        author: { name: "Me", address: "me@example.org" },
        previousPostingId,
      }),
    );
    await api("POST", `/postings/${postingId}/reviews`, { outcome: "accepted", minutes: 25 });
    expect(await (await api("DELETE", "/sample")).json()).toEqual({ keptSeries: 0, keptClusters: 0 });
    expect(await db.series.findMany()).toMatchObject([
      { id: postingId, isSample: false, postingCount: 1, state: "accepted" },
    ]);
    expect(await db.costEntry.findMany()).toMatchObject([{ postingId, minutes: 25 }]);
    expect([await db.message.count(), await db.bug.count(), await isSampleLoaded(db)]).toEqual([1, 0, false]);
  },
);

test("an invented series that someone reviewed goes only when that is asked for", async () => {
  await loadSample(db);
  const api = await apiAs(db, "maintainer");
  const { id } = await db.posting.findFirstOrThrow();
  await api("POST", `/postings/${id}/reviews`, { outcome: "rejected", note: "Mine", minutes: 5 });
  expect(await readSetting(db, SAMPLE_TRIMMED)).toBe(false);
  expect(await (await api("DELETE", "/sample")).json()).toEqual({ keptSeries: 1, keptClusters: 0 });
  expect([await db.review.count({ where: { note: "Mine" } }), await readSetting(db, SAMPLE_TRIMMED)]).toEqual([
    1,
    true,
  ]);
  await api("DELETE", "/sample?withWork=true");
  expect([await db.series.count(), await db.message.count(), await isSampleLoaded(db)]).toEqual([0, 0, false]);
});
