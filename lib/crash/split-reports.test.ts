import { describe, expect, test } from "vitest";
import { crashLog, onlyCrash, reportWith } from "@/lib/testing/crash-fixtures";
import { MOST_CRASHES_PER_LOG, parseCrashes } from "./parse";

describe("finding the crashes in a log", () => {
  test("several, in order, each with its own lines", () => {
    const logs = ["warning-in-helper", "hung-task", "protection-fault"].map(crashLog);
    const crashes = parseCrashes(logs.join("usb 1-1: new high-speed USB device number 4\n"));
    expect(crashes.map((crash) => [crash.type, crash.startLine])).toEqual([
      ["refcount", 3],
      ["hung-task", 20],
      ["protection-fault", 35],
    ]);
    expect(crashes.map((crash) => crash.text.includes("usb 1-1"))).toEqual([false, false, false]);
  });

  test("two that were printed at once, by their caller ids", () => {
    const [a, b] = ["warning-in-helper", "protection-fault"].map((name) => crashLog(name).split("\n"));
    const mixed = b!.flatMap((line, index) => [
      `[    9.100000][  T311] ${a![index] ?? ""}`,
      `[    9.100000][ T2741] ${line}`,
    ]);
    expect(parseCrashes(mixed.join("\n")).map((crash) => [crash.frames[1], crash.corrupted])).toEqual([
      ["lamp_write", false],
      ["tern_link_expiry_and_cleanup_worker", false],
    ]);
  });

  test("a panic of its own after a harmless warning", () => {
    const panic = reportWith(
      "Kernel panic - not syncing: Attempted to kill init! exitcode=0x00000100",
      "panic",
      "do_exit",
    );
    expect(parseCrashes(crashLog("warning-in-helper") + panic)).toHaveLength(2);
    expect(parseCrashes(crashLog("arm64-page-fault") + panic)).toHaveLength(1);
  });

  test("a headline or title that is repeated above the log is no second crash", () => {
    const log = crashLog("arm64-page-fault");
    expect(onlyCrash(`${log.split("\n")[0]}\n\nHere is all of it:\n${log}`).corrupted).toBe(false);
    expect(onlyCrash(`BUG: unable to handle kernel paging request in dial_arm_encoder\n\n${log}`).corrupted).toBe(
      false,
    );
  });

  test("a fault that repeats while its trace is printed is two crashes", () => {
    const start = crashLog("protection-fault").split("\n").slice(0, 8).join("\n");
    const crashes = parseCrashes(`${start}\n${crashLog("protection-fault")}`);
    expect(crashes.map((crash) => [crash.function, crash.corrupted])).toEqual([
      ["lamp_set_level", true],
      ["lamp_set_level", false],
    ]);
  });

  test.each([
    "",
    "WARNING: the option 'mand' is deprecated",
    reportWith(
      ["WARNING: the option 'mand' is deprecated", "FAULT_INJECTION: forcing a failure.", "name failslab"],
      "tern_up",
    ),
    "INFO: NMI handler (perf_event_nmi_handler) took too long to run: 1.2 msecs",
    "Mar 09 07:41:18 bench shop[41]: BUG: the basket is empty",
    "Decompressing Linux... Parsing ELF... done.\nBooting the kernel.\n[    0.000000] Linux version 6.1.0",
    reportWith("FAULT_INJECTION: forcing a failure.", "should_fail_ex", "tern_up"),
  ])("none in %j", (log) => {
    expect(parseCrashes(log)).toEqual([]);
  });

  test("a flood stops at the limit and says so", () => {
    const flood = Array.from(
      { length: MOST_CRASHES_PER_LOG + 2 },
      (_, index) => `BUG: workqueue lockup - pool ${index}`,
    );
    const crashes = parseCrashes(flood.join("\n"));
    expect(crashes).toHaveLength(MOST_CRASHES_PER_LOG);
    expect(crashes.at(-1)!.problems).toEqual([expect.stringContaining("2 later crashes")]);
  });
});

describe("a damaged report is kept, says why and shares no titles", () => {
  const fault = crashLog("protection-fault");
  const lines = fault.split("\n");
  test.each([
    ["no call trace", lines.slice(0, 6).join("\n")],
    [
      "bare addresses",
      fault.replace(/[\w]+\+0x\w+\/0x\w+( \[lamp\])?/g, (symbol) => `0xffffffffc0${symbol.length}1234`),
    ],
    ["first lines", lines.slice(3).join("\n")],
    ["cuts in before", `${lines.slice(0, 2).join("\n")}\n${crashLog("hung-task")}`],
    ["cuts into", `${lines.slice(0, 14).join("\n")}\n${crashLog("hung-task")}`],
    ["Two tasks", fault.replace("Call Trace:", "CPU: 1 PID: 9 Comm: other Not tainted 6.12.4 #7\nCall Trace:")],
    ["dropped lines", fault.replace(" vfs_write", "** 12 printk messages dropped **\n vfs_write")],
    ["not in the log", reportWith("Kernel panic - not syncing: Fatal exception", "panic", "oops_end")],
    ["read or a write", crashLog("kasan-use-after-free").replace(/^Write of.*\n/m, "")],
  ])("%s", (problem, log) => {
    expect(parseCrashes(log)[0]).toMatchObject({
      corrupted: true,
      altTitles: [],
      problems: [expect.stringContaining(problem)],
    });
  });
});
