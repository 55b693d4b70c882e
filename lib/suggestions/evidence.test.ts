import { describe, expect, it } from "vitest";
import { useAfterFreeLog as kasanLog } from "@/lib/testing/crash-logs";
import { driverBug, type InventedBug } from "@/lib/testing/similar-crashes";
import { alignCrashes } from "./align";
import { findMixedStacks } from "./mixed-stacks";
import { reasonsFor } from "./reasons";
import { specimenOf } from "./specimen";

const seen = ({ title, date, report }: Partial<InventedBug>) =>
  specimenOf({ title, date: date ? new Date(date) : null, log: report ?? "" });
const crashThrough = (...callers: string[]) => seen({ report: kasanLog("wombat_read", { callers }) }).crash;
const texts = (a: Partial<InventedBug>, b: Partial<InventedBug>, supports: boolean) =>
  reasonsFor(seen(a), seen(b))
    .filter((reason) => reason.supports === supports)
    .map((reason) => reason.text);

describe("reasonsFor", () => {
  const bug = driverBug("wombat", "read", "2025-03-01");

  it("says what two crashes share", () => {
    expect(texts(bug, driverBug("wombat", "poll", "2025-03-03"), true)).toEqual([
      "freed in the same function, wombat_submit_destroy",
      "allocated in the same function, wombat_submit_create",
      "4 rare frames shared: wombat_submit, wombat_ioctl, wombat_submit_create and 1 more",
      "same guilty file, drivers/wombat/wombat.c",
      "first seen 2 days apart",
    ]);
  });

  it("says what speaks against", () => {
    expect(texts(bug, driverBug("quokka", "poll", "2021-03-03"), false)).toEqual([
      "freed in different functions, wombat_submit_destroy and quokka_submit_destroy",
      "allocated in different functions, wombat_submit_create and quokka_submit_create",
      "no rare frame shared",
      "different guilty files, drivers/wombat/wombat.c and drivers/quokka/quokka.c",
      "first seen 4 years apart",
    ]);
  });

  it("counts a title that came back against, and one from another tree for", () => {
    expect(texts(bug, { ...bug, title: `${bug.title} (2)` }, false)).toEqual([
      "the title came back, which often has a new cause",
    ]);
    expect(texts(bug, { ...bug, title: `net test error: ${bug.title}` }, true)).toContain("same title");
  });

  it("admits that a report is missing", () => {
    expect(texts(bug, { title: "WARNING in f" }, false)).toEqual([
      "one has no readable report, so the stacks were not compared",
    ]);
  });
});

describe("alignCrashes", () => {
  it("puts shared frames on one row, the others side by side, and marks the rare ones", () => {
    const [stack, ...others] = alignCrashes(crashThrough("a_one", "a_two", "both"), crashThrough("b_one", "both"));
    expect(stack?.rows.map(({ left, right, same }) => [left?.function, right?.function, same, left?.rare])).toEqual([
      ["wombat_read", "wombat_read", true, true],
      ["a_one", "b_one", false, false],
      ["a_two", undefined, false, false],
      ["both", "both", true, true],
      ["do_syscall_64", "do_syscall_64", true, false],
      ["entry_SYSCALL_64_after_hwframe", "entry_SYSCALL_64_after_hwframe", true, false],
    ]);
    expect(others.map(({ label }) => label)).toEqual(["Freed", "Allocated"]);
  });

  it("shows one side alone when the other has no report", () => {
    const [stack] = alignCrashes(null, crashThrough("both"));
    expect(stack?.rows[0]).toMatchObject({ left: null, right: { function: "wombat_read" }, same: false });
  });
});

describe("findMixedStacks", () => {
  const groupsOf = (...stacks: string[][]) =>
    findMixedStacks(stacks.map((callers, id) => ({ id, crash: callers.length ? crashThrough(...callers) : null }))).map(
      ({ reports, distinctive }) => [reports.map(({ id }) => id), distinctive[0]],
    );

  it("groups reports that reach the crash in unrelated ways, the largest group first", () => {
    const [bus, disk] = [
      ["bus_probe", "bus_scan"],
      ["disk_fill", "disk_mount"],
    ];
    expect(groupsOf(bus, disk, disk, [])).toEqual([
      [[1, 2, 3], "disk_fill"],
      [[0], "bus_probe"],
    ]);
  });

  it("stays quiet when only some callers differ, or when one report links the others", () => {
    expect(groupsOf(["bus_probe", "bus_scan"], ["bus_probe", "bus_rescan"])).toEqual([]);
    expect(groupsOf(["a_x", "a_y"], ["b_x", "b_y"], ["a_x", "b_x", "b_y"])).toEqual([]);
  });
});
