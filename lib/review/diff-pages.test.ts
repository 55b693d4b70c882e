import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDiff } from "@/lib/series/diff";
import { newFile } from "@/lib/testing/patches";
import { diffPages, pageShowing } from "./diff-pages";

const ROOM = 100_000;

const patchOf = (sizes, index) => ({
  index: index + 1,
  commitMessage: `Patch ${index + 1}`,
  files: sizes.flatMap((size, file) =>
    parseDiff(newFile(`net/f${file}.c`, Array.from({ length: size }, (_, n) => `call(${n});`).join("\n"))),
  ),
});

const contentOf = (parts) =>
  parts.flatMap(({ index, message, commitMessage = message, files }) => [
    ...(commitMessage === null ? [] : [commitMessage]),
    ...files.flatMap(({ path, hunks }) =>
      hunks.flatMap(({ lines }) => lines.map(({ newNumber }) => `${index} ${path} ${newNumber}`)),
    ),
  ]);

test("the pages hold every message and line once, in order, and a link finds its line", () => {
  const sizes = fc.array(fc.array(fc.integer({ min: 1, max: 700 }), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.property(sizes, (given) => {
    const patches = given.map(patchOf);
    const pages = diffPages(patches, ROOM);
    expect(contentOf(pages.flat())).toEqual(contentOf(patches));
    const place = { patch: given.length, file: "net/f0.c", line: given.at(-1)[0] };
    expect(contentOf(pages[pageShowing(pages, place) - 1])).toContain(Object.values(place).join(" "));
  });
  fc.assert(property, { seed: 22, numRuns: 30 });
});

test("a patch that fits on one page is not cut in two", () => {
  const pages = diffPages([[200], [200], [5]].map(patchOf), ROOM);
  expect(pages.map((page) => page.map(({ index }) => index))).toEqual([[1], [2, 3]]);
});
