import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CRASH_LOG_NAMES, crashLog } from "@/lib/testing/crash-fixtures";
import { cutByPager, PREFIX_FORMS, RESHAPED_FORMS } from "@/lib/testing/pasted-forms";
import { parseCrashes } from "./parse";

const LOGS = CRASH_LOG_NAMES.map((name) => ({ name, lines: crashLog(name).trimEnd().split("\n") }));
const SEED = 20_260_309;

/** Everything but where and how the lines stood. */
function meaning(log: string) {
  return parseCrashes(log).map(({ text, startLine, ...crash }) => crash);
}

describe("each form gives the same result as the clean log", () => {
  test.each(Object.entries({ ...PREFIX_FORMS, ...RESHAPED_FORMS }))("%s", (_, form) => {
    for (const { name, lines } of LOGS) expect(meaning(form(lines)), name).toEqual(meaning(lines.join("\n")));
  });

  test("prefixes leave no trace in the text either", () => {
    const lines = crashLog("warning-in-helper").trimEnd().split("\n");
    for (const [name, form] of Object.entries(PREFIX_FORMS))
      expect(parseCrashes(form(lines))[0]?.text, name).toBe(lines.join("\n"));
  });
});

describe("lines cut by a pager", () => {
  const lines = crashLog("warning-in-helper").split("\n");

  test("give the same bug while the names are whole", () => {
    const [whole] = parseCrashes(lines.join("\n"));
    for (const width of [78, 82, 90, 120]) {
      const [cut] = parseCrashes(cutByPager(width)(lines));
      expect(cut, `${width}`).toMatchObject({ title: whole!.title, frames: whole!.frames, corrupted: false });
    }
  });

  test("are called damaged when a name at the top is not", () => {
    expect(parseCrashes(cutByPager(70)(lines))[0]).toMatchObject({
      corrupted: true,
      problems: [expect.stringContaining("cut off"), expect.stringContaining("--no-pager")],
    });
  });
});

describe("properties", () => {
  const log = fc.constantFrom(...LOGS.map(({ lines }) => lines));
  const stackable = [
    "dmesg",
    "dmesg -r",
    "dmesg -T",
    "dmesg -x",
    "/dev/kmsg",
    "journalctl",
    "rsyslog",
    "OpenWrt logread",
  ];

  test("prefixes, quoting and CRLF never change a result", () => {
    const pasted = fc.record({
      logs: fc.array(log, { minLength: 1, maxLength: 3 }),
      prefix: fc.constantFrom(...stackable),
      quote: fc.array(fc.constantFrom("> ", ">", " > "), { maxLength: 4 }),
      lineEnd: fc.constantFrom("\n", "\r\n", "\r\r\n"),
    });
    const holds = fc.property(pasted, ({ logs, prefix, quote, lineEnd }) => {
      const lines = logs.flat();
      const quoting = quote.length > 0 ? `${quote.join("").trimEnd()} ` : "";
      const changed = PREFIX_FORMS[prefix]!(lines)
        .split("\n")
        .map((line) => quoting + line + lineEnd);
      expect(parseCrashes(changed.join(""))).toEqual(parseCrashes(lines.join("\n")));
    });
    fc.assert(holds, { seed: SEED, numRuns: 300 });
  });

  test("a long list of places that never closes does not hang", () => {
    const log = crashLog("hung-task").replace(" kthread", ` worker (${"a.c:11".repeat(150)} x y\n kthread`);
    expect(parseCrashes(log)[0]?.frames).toEqual(["quilt_commit", "kthread", "ret_from_fork"]);
  });

  test("no input throws or hangs, and every crash is well formed", () => {
    const realLine = fc.constantFrom(...LOGS.flatMap(({ lines }) => lines));
    const piece = fc.oneof(
      realLine,
      fc.tuple(realLine, fc.nat(90), fc.nat(90)).map(([line, from, length]) => line.slice(from, from + length)),
      fc
        .tuple(realLine, fc.nat(60), fc.nat(300))
        .map(([line, at, count]) => line.slice(0, at) + line.slice(at, at + 3).repeat(count)),
      fc.string({ unit: "binary", maxLength: 20 }),
      fc.constantFrom(
        "=\n",
        "=3D",
        "\\n",
        '"MESSAGE":"',
        "Oops#1 Part2",
        "[    1.000000]",
        "\x1b[",
        " _RINvB_B_+0x1/0x2",
        "constructor+0x1/0x2",
      ),
    );
    const soup = fc.array(fc.tuple(piece, fc.constantFrom("\n", "\n", "\n", " ", "", "\r")), {
      maxLength: 80,
      size: "max",
    });
    const holds = fc.property(soup, (pieces) => {
      for (const crash of parseCrashes(pieces.flat().join(""))) {
        expect(crash.title).toMatch(/^\S.{0,119}$/s);
        expect(crash.function).toBe(crash.frames[0] ?? null);
        expect(crash.corrupted && crash.problems.length === 0).toBe(false);
      }
    });
    fc.assert(holds, { seed: SEED, numRuns: 1000 });
  });
});
