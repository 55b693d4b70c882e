import { describe, expect, it } from "vitest";
import { driverBug, type InventedBug, UNRELATED_BUGS } from "@/lib/testing/similar-crashes";
import { FEATURES } from "./features";
import { profileOf, releaseOf } from "./profile";
import { decodeProfile, encodeProfile } from "./profile-bytes";
import { rank } from "./rank";
import { Replay } from "./replay";
import { specimenOf } from "./specimen";
import { TokenIndex } from "./token-index";
import { Forest } from "./trees";

const profile = ({ title, date, report }: Partial<InventedBug>) =>
  profileOf(specimenOf({ title, date: date ? new Date(date) : null, log: report ?? "" }));

function lookUp(earlier: Partial<InventedBug>[], bug: Partial<InventedBug>, proposed: number[] = []) {
  const replay = new Replay();
  for (const each of earlier) replay.add(profile(each));
  return replay.lookUp(profile(bug), "crash", proposed);
}

function ranked(...args: Parameters<typeof lookUp>) {
  const { query, candidates } = lookUp(...args);
  return rank(query, candidates);
}

function features(a: Partial<InventedBug>, b: Partial<InventedBug>) {
  const row = FEATURES.crashes.rowsOf(lookUp([], a).query, [profile(b)]);
  return Object.fromEntries(FEATURES.crashes.names.map((name, column) => [name, row[column]]));
}

const original = driverBug("wombat", "read", "2025-03-01");
const duplicate = driverBug("wombat", "poll", "2025-03-03");
const known = [original, ...UNRELATED_BUGS];

describe("rank", () => {
  it("puts a crash that is freed in the same place first, far ahead of the rest", () => {
    const [best, next] = ranked(known, duplicate);
    expect(best?.bug).toBe(0);
    expect(best?.probability).toBeGreaterThan(0.5);
    expect(next?.probability ?? 0).toBeLessThan(0.05);
  });

  it.each([
    ["date", { ...duplicate, date: undefined }],
    ["title", { ...duplicate, title: undefined }],
    ["files and lines", { ...duplicate, report: duplicate.report.replace(/ \S+\.c:\d+/g, "") }],
    ["report", { title: original.title.replace("KASAN: slab-use-after-free Read", "general protection fault") }],
  ])("works with no %s", (_, bug) => {
    expect(ranked(known, bug)[0]?.bug).toBe(0);
  });

  it.each([
    ["time stamps", (line: string) => `[   41.120331][ T4100] ${line}`],
    ["mail quotes", (line: string) => `> ${line}`],
    ["Windows line ends", (line: string) => `${line}\r`],
  ])("gives the same answer for a report with %s", (_, decorate) => {
    const report = `${duplicate.report.trimEnd().split("\n").map(decorate).join("\n")}\n`;
    expect(ranked(known, { ...duplicate, report })).toEqual(ranked(known, duplicate));
  });

  it("reads a title with no-break spaces as the same title", () => {
    const title = duplicate.title.replaceAll(" ", "\u00a0");
    expect(ranked(known, { ...duplicate, title })).toEqual(ranked(known, duplicate));
  });

  it("is less sure of a look-alike from years ago", () => {
    const [old] = ranked([{ ...original, date: "2019-03-01" }, ...UNRELATED_BUGS], duplicate);
    expect(old?.probability).toBeLessThan(ranked(known, duplicate)[0]!.probability);
  });

  it("scores a proposed candidate that the index would not find", () => {
    const stranger = { title: "memory leak in zyzzyva_open" };
    expect(ranked([stranger], duplicate)).toEqual([]);
    expect(ranked([stranger], duplicate, [0])).toEqual([{ bug: 0, probability: expect.closeTo(0, 0) }]);
  });

  it("finds nothing for an empty report", () => {
    expect(ranked(known, {})).toEqual([]);
  });
});

describe("features", () => {
  it("tell the same frames in another order apart", () => {
    const swapped = original.report.replace(/wombat_(submit|ioctl)\+/g, (name) =>
      name === "wombat_submit+" ? "wombat_ioctl+" : "wombat_submit+",
    );
    expect(features(original, original).alignment).toBeCloseTo(1);
    expect(features(original, { report: swapped }).alignment).toBeLessThan(0.8);
  });

  it("notice a crash in the function that frees the other's object", () => {
    const inFree = { report: driverBug("other", "x").report.replaceAll("other_x", "wombat_submit_destroy") };
    expect(features(inFree, original)["stack~free.cosine"]).toBeGreaterThan(0.3);
    expect(features(UNRELATED_BUGS[0]!, original)["stack~free.cosine"]).toBeLessThan(0.05);
  });

  it("leave the unknown unknown", () => {
    expect(features(original, duplicate).daysApart).toBe(2);
    expect(features(original, { title: "WARNING in f" })).toMatchObject({ daysApart: NaN, "stack.cosine": NaN });
  });

  it("count kernel releases across major versions", () => {
    expect(releaseOf("5.0.0") - releaseOf("4.20.0")).toBeCloseTo(1);
    expect(releaseOf("6.0.0-rc7-syzkaller")).toBeGreaterThan(releaseOf("5.19.0"));
    expect(releaseOf("6.0.0-rc7-syzkaller")).toBeLessThan(releaseOf("6.0.0"));
    expect(releaseOf(null)).toBeNaN();
  });
});

describe("TokenIndex", () => {
  it("forgets a removed bug", () => {
    const index = new TokenIndex("crash");
    index.add(7, profile(original));
    expect(index.shortlist(profile(duplicate)).map(({ bug }) => bug)).toEqual([7]);
    index.remove(7, profile(original));
    expect(index.shortlist(profile(duplicate))).toEqual([]);
    expect(index.size).toBe(0);
  });

  it("keeps only the newest holders of a token, but counts them all", () => {
    const index = new TokenIndex("crash");
    const same = profile(original);
    for (let bug = 0; bug < 500; bug++) index.add(bug, same);
    expect(index.postings.get(index.tokensFor(same)[0]!)).toMatchObject({ count: 500, bugs: { length: 128 } });
    expect(index.shortlist(same, 2).map(({ bug }) => bug)).toEqual([499, 498]);
  });
});

it("stores a profile exactly, wherever its bytes land in a buffer", () => {
  for (const each of [profile(original), profile({})]) {
    const shifted = Buffer.concat([Buffer.alloc(3), encodeProfile(each)]).subarray(3);
    expect(decodeProfile(shifted)).toEqual(each);
  }
});

it("walks trees by threshold, and sends a missing value where training did", () => {
  const forest = new Forest([[0, 0.5, 1, -1, [1, 2, 0, 10, 20]], 100]);
  const rows = Float32Array.of(0.5, 9, 0.6, 9, NaN, 1, 1, NaN);
  expect([...forest.scoreRows(rows, Int32Array.of(0, 2, 4, 6))]).toEqual([99, 120, 110, 110]);
});
