import fc from "fast-check";
import { expect, test } from "vitest";
import { changingIdentity, refreshBugs } from "@/lib/services/identity/refresh";
import { storeRecords } from "@/lib/services/reports/store-records";
import { syzbotIdOf, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { emptyDatabase, testDatabase } from "@/lib/testing/database";

const db = testDatabase();

const VARIANTS = {
  same: (log) => log,
  worse: (log) => log.replace("Read of size", "Write of size"),
  damaged: (log) => log.slice(0, log.indexOf("Call Trace")),
  fileless: (log) => log.replace(/ \S+\.c:\d+/g, ""),
};

const sighting = fc.record({
  name: fc.constantFrom("ring_put", "ring_get"),
  isOutside: fc.boolean(),
  variant: fc.constantFrom("same", "same", "same", ...Object.keys(VARIANTS)),
  day: fc.option(fc.integer({ min: 1, max: 9 }), { nil: undefined }),
  pid: fc.integer({ min: 1, max: 30 }),
});

function recordOf({ name, isOutside, variant, day, pid }) {
  const bytes = Buffer.from(VARIANTS[variant](useAfterFreeLog(name, { pid })));
  return {
    outsideIds: isOutside ? [{ source: "syzbot", id: syzbotIdOf(name) }] : [],
    logs: [{ bytes, date: day && new Date(Date.UTC(2025, 2, day)) }],
    // One fix makes both a cluster.
    evidence: isOutside ? [{ kind: "fix", commit: { hash: "abcdef012345" }, basis: "merged", source: "test" }] : [],
  };
}

const store = (sightings) => storeRecords(db, sightings.map(recordOf), { source: "test" });
const derived = () => db.bug.findMany({ include: { cluster: true }, orderBy: { id: "asc" } });

test("counting repeat sightings gives what deriving every bug again gives", async () => {
  const batches = fc.array(fc.array(sighting, { minLength: 1, maxLength: 3 }), { minLength: 5, maxLength: 8 });
  const property = fc.asyncProperty(batches, async (arrivals) => {
    await emptyDatabase(db);
    for (const batch of arrivals) {
      await store(batch);
      const counted = await derived();
      await changingIdentity(db, (tx) =>
        refreshBugs(
          tx,
          counted.map(({ id }) => id),
        ),
      );
      expect(counted).toEqual(await derived());
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
});

test("a repeat moves the count and the last sighting, and has the bug's stacks compared again", async () => {
  const first = { name: "ring_put", isOutside: true, variant: "same", day: 2, pid: 1 };
  await store([first]);
  await db.pendingMatch.deleteMany();
  await store([5, 3].map((day) => ({ ...first, day, pid: day })));
  const seen = { reportCount: 3, firstSeenAt: new Date("2025-03-02"), lastSeenAt: new Date("2025-03-05") };
  expect(await derived()).toMatchObject([{ ...seen, cluster: seen }]);
  expect(await db.pendingMatch.count()).toBe(1);
});
