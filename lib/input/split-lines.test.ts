import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { splitLines, withPlainLineEnds } from "./split-lines";

test("any line end gives the same lines, wherever the chunks are cut", async () => {
  const bytes = Buffer.from("ä\rb\r\nc\r\r\nd\r\re\nf\r");
  for (let size = 1; size <= bytes.length; size++) {
    const chunks = Array.from({ length: bytes.length }, (_, index) => bytes.subarray(index * size, (index + 1) * size));
    const lines: string[] = [];
    for await (const line of splitLines(withPlainLineEnds(Readable.from(chunks)), 10)) lines.push(String(line.bytes));
    expect(lines, `chunks of ${size}`).toEqual(["ä", "b", "c", "d", "", "e", "f"]);
  }
});
