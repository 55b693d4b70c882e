import { expect, test } from "vitest";
import { hunk } from "@/lib/series/hunk";
import { findings, newFile, seriesOf } from "@/lib/testing/patches";
import { measure } from "./desk-check";
import { sideBySide } from "./side-by-side";

const RX = `int fill_rx(struct ring *rx, int budget)
{
	int done = 0;

	if (!rx->ready || budget <= 0)
		return -EINVAL;
	spin_lock(&rx->lock);
	while (done < budget && rx->head != rx->tail) {
		rx->slots[rx->head] = next_buffer(rx);
		rx->head = (rx->head + 1) % rx->size;
		done++;
	}
	spin_unlock(&rx->lock);
	return done;
}`;
const TX = RX.replaceAll("rx", "tx");
const removal = (path: string, text: string) => hunk(path, 10, text.replace(/^/gm, "-"));

test("finds a renamed copy in another patch", () => {
  expect(findings("clones", seriesOf(newFile("net/rx.c", RX), newFile("net/tx.c", TX)))).toEqual([
    "1: 11 lines of fill_tx() repeat those from net/rx.c:1 in fill_rx().",
  ]);
});

test("layout, comments and an extra statement do not hide a copy", () => {
  const disguised = TX.replace("\tspin_lock(", "\ttrace_fill();\n\t/* lock */ spin_lock(\n\t\t");
  expect(findings("clones", seriesOf(newFile("net/a.c", `${RX}\n${disguised}`)))).toHaveLength(1);
});

test("side by side, a renaming is told from a difference and from a forgotten renaming", () => {
  const slip = TX.replace("<= 0", "< 0").replace("unlock(&tx", "unlock(&rx");
  const [pair] = measure(seriesOf(newFile("net/a.c", `${RX}\n${slip}`))).clones.clones!;
  const pieces = sideBySide(pair!).flatMap(
    ({ original }) => original?.pieces.map((piece) => ({ ...piece, line: original.number })) ?? [],
  );
  expect(pieces.filter(({ mark }) => mark === "differs").map(({ line, text }) => [line, text])).toEqual([
    [5, "="],
    [13, "rx"],
  ]);
  expect(new Set(pieces.filter(({ mark }) => mark === "renamed").map(({ text }) => text))).toEqual(
    new Set(["fill_rx", "rx"]),
  );
});

test("moved code is no clone, but code that is moved and also copied is", () => {
  const added = newFile("net/new.c", `${RX}\n${TX}`);
  expect(findings("clones", seriesOf(removal("net/old.c", `${RX}\n${TX}`) + added))).toEqual([]);
  expect(findings("clones", seriesOf(removal("net/old.c", RX) + added))).toHaveLength(1);
});

const rows = (row: (n: number) => string) => Array.from({ length: 60 }, (_, n) => row(n)).join("\n");

test.each([
  ["a table", `const struct id ids[] = {\n${rows((n) => `\t{ .vendor = 1, .device = ${n}, .name = "x" },`)}\n};`],
  ["register definitions", rows((n) => `#define REG_${n} (BASE + ${n} * 4)`)],
  ["register writes", `void setup(void)\n{\n${rows((n) => `\twritel(${n}, base + REG_${n});`)}\n}`],
  ["cases", `int rate(int n)\n{\n\tswitch (n) {\n${rows((n) => `\tcase R_${n}:\n\t\treturn ${n};`)}\n\t}\n}`],
  ["a commented copy", `${RX}\n/*\n${TX}\n*/`],
])("%s: no clone", (_, text) => expect(findings("clones", seriesOf(newFile("net/a.c", text)))).toEqual([]));

test("one edit carried through three files that were there before is no clone, but in two it is", () => {
  const edits = ["a", "b", "c"].map((name) =>
    hunk(`drivers/${name}.c`, 10, RX.replaceAll("rx", name).replace(/^/gm, "+")),
  );
  expect(findings("clones", seriesOf(...edits))).toEqual([]);
  expect(findings("clones", seriesOf(...edits.slice(1)))).toHaveLength(1);
});

test("generated files are left alone, and the size gate says so", () => {
  for (const diff of [
    newFile("net/a-gen.c", `${RX}\n${TX}`),
    newFile("net/a.c", `/* Do not edit directly */\n${RX}\n${TX}`),
  ]) {
    expect(findings("clones", seriesOf(diff))).toEqual([]);
    expect(findings("size", seriesOf(diff)).join()).toContain("1 generated file");
  }
});
