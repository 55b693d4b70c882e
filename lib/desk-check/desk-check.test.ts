import fc from "fast-check";
import { expect, test } from "vitest";
import { hunk } from "@/lib/series/hunk";
import { findings, newFile, seriesOf } from "@/lib/testing/patches";
import { MAX_EVIDENCE, measure } from "./desk-check";
import { judge } from "./judge";
import { respinHoursOf, withRespin } from "./size";
import { readThresholds } from "./threshold-input";

const sizeGate = (input: Parameters<typeof measure>[0], respinHours?: number) =>
  judge(withRespin(measure(input), respinHours)).gates.find(({ name }) => name === "size")!;

test("tags never reach a gate", () => {
  const tags =
    "\n\nAssisted-by: LLM add_tool\nCo-Authored-By: A Model <m@example.org>\nSigned-off-by: A <a@example.org>";
  const diff = newFile("net/a.c", "int x;");
  expect(seriesOf([`Add x.${tags}`, diff])).toEqual(seriesOf(["Add x.", diff]));
});

test("size warns over 15 patches, with only that evidence, and notes a quick respin", () => {
  const patches = (count: number) => seriesOf(...Array.from({ length: count }, (_, n) => newFile(`${n}.txt`, "x")));
  expect(sizeGate(patches(15), 24)).toMatchObject({ status: "pass", evidence: [] });
  expect(sizeGate(patches(16)).evidence.map(({ message }) => message)).toEqual(["The series has 16 patches."]);
  expect(sizeGate(patches(1), 23.9)).toMatchObject({
    status: "pass",
    summary: expect.stringContaining("came 23.9 hours after"),
  });
});

test("a resend is no respin", () => {
  const at = (version: number, hour: number) => ({ version, date: new Date(Date.UTC(2026, 0, 1, hour)) });
  expect(respinHoursOf(at(2, 30), [at(1, 0), at(2, 29), at(3, 40)])).toBe(30);
  expect(respinHoursOf(at(1, 5), [at(1, 0)])).toBeUndefined();
});

test.each([
  [hunk("include/uapi/linux/a.h", 5, "+#define A_FLAG 1"), ["5: Adds to a UAPI header."]],
  [hunk("include/uapi/linux/a.h", 5, "-\t__u16 len;\n+\t__u32 len;"), ["5: Changes a UAPI header."]],
  [hunk("include/uapi/linux/a.h", 5, "-\t__u16 len; /* lenght */\n+\t__u16 len; /* length */"), []],
  [hunk("tools/include/uapi/linux/a.h", 5, "+#define A_FLAG 1"), []],
  [hunk("net/a.c", 5, "+module_param(debug, int, 0644);"), ["5: Adds the module parameter debug."]],
  [hunk("net/a.c", 5, "-static DEVICE_ATTR_RO(speed);\n int x;\n+static DEVICE_ATTR_RO(speed);"), []],
  [newFile("Documentation/ABI/testing/sysfs-a", "What: x"), ["1: Changes the documented ABI."]],
])("uapi in %j", (diff, expected) => expect(findings("uapi", seriesOf(diff))).toEqual(expected));

test("the same measurements are judged by any thresholds, and an overruled gate keeps its status", () => {
  const measurements = measure(seriesOf(newFile("net/a.c", "static int spare;")));
  const strict = readThresholds({ deadCode: { fail: 1 } });
  expect([judge(measurements).verdict, judge(measurements, strict).verdict]).toEqual(["warn", "return"]);
  const overruled = judge(measurements, strict, ["dead-code"]);
  expect([overruled.verdict, overruled.gates[1]?.status]).toEqual(["pass", "fail"]);
});

test("a wrong threshold is named", () => {
  expect(() => readThresholds({ casts: { fail: 0 } })).toThrow("casts.fail: must be a whole number");
  expect(() => readThresholds({ cast: {} })).toThrow("cast");
});

test("a long list is cut and its figure is not", () => {
  const { casts } = measure(seriesOf(newFile("net/a.c", `void f(int n)\n{\n${"\t(void)n;\n".repeat(300)}}`)));
  expect([casts.evidence.length, casts.metrics.casts]).toEqual([MAX_EVIDENCE, 300]);
});

test.each(["{", "(", "if (a) ", "else if (a) b; ", "(int)", "* ", "/*", '"', "a = "])(
  "survives 10,000 times %j",
  (piece) => {
    expect(
      measure(seriesOf(newFile("net/a.c", `void f(void) {\n${piece.repeat(10_000)}`))).size.metrics.addedLines,
    ).toBe(2);
  },
);

test("on any jumble of C, evidence points at a line of the diff", () => {
  const words =
    'static int void struct enum a b if else do while for case return goto 0 ( ) { } [ ] ; : , = * -> /* */ " \\ #if #else #endif #define \n \n \n'.split(
      " ",
    );
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 80, size: "max" }), (picked) => {
      const body = picked.join(" ").replace(/^/gm, "+");
      const { "dead-code": dead, casts } = measure(
        seriesOf(hunk("net/a.c", 10, body), hunk("net/b.c", 10, body.replace(/^\+/gm, "-"))),
      );
      for (const { line } of [...dead.evidence, ...casts.evidence]) expect(body.split("\n")[line - 10]).toBeDefined();
    }),
    { numRuns: 300, seed: 1 },
  );
});
