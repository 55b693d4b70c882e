import { expect, test } from "vitest";
import { readTarget } from "./target";

const REPORT = `==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x10
READ of size 4 at 0x10 thread T0
    #0 0x55 in ring_pop /src/ring.c:23:9

freed by thread T0 here:
    #0 0x7f in __interceptor_free (/lib/libasan.so.8+0xb76a8)
    #1 0x56 in ring_close /src/ring.c:18

SUMMARY: AddressSanitizer: heap-use-after-free
`;

test.each([
  ["as printed", REPORT],
  ["with Windows line ends", REPORT.replaceAll("\n", "\r\n")],
  ["with carriage returns alone", REPORT.replaceAll("\n", "\r")],
  ["in colour", REPORT.replace(/^(freed|READ)/gm, "\u001b[1m\u001b[35m$1")],
])("reads AddressSanitizer's report %s", (_, text) => {
  expect(readTarget(text)).toMatchObject({
    title: "AddressSanitizer: heap-use-after-free in ring_pop",
    type: "use-after-free",
    stacks: [
      { kind: "crash", frames: [{ file: "/src/ring.c", line: 23, blamed: true }] },
      { kind: "free", frames: [{ noise: true }, { function: "ring_close" }] },
    ],
  });
});
