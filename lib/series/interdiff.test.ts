import { expect, it } from "vitest";
import { sampleDiff } from "@/lib/testing/mail";
import { compareVersions } from "./interdiff";
import { readPatch } from "./patch";

const patch = (title: string, diff: string, message = "Why.") =>
  readPatch({
    messageId: title,
    subject: title,
    from: { name: "", address: "" },
    body: `${message}\n---\n${diff}`,
    attachments: [],
  });
const removal = (path: string) => `--- a/${path}\n+++ b/${path}\n@@ -1 +0,0 @@\n-${path}();\n`;

it("pairs patches across renumbering and retitling, and ignores a rebase", () => {
  const rebased = sampleDiff().replace("-10,3 +10,3", "-50,3 +50,3").replace(" \tlock()", " \tdown()");
  const changes = compareVersions(
    [patch("one", sampleDiff()), patch("two", removal("b.c")), patch("three", removal("c.c"))],
    [patch("second", removal("b.c")), patch("one", rebased), patch("four", removal("d.c"))],
  );
  expect(changes.map(({ status, before, after }) => [status, before?.title, after?.title])).toEqual([
    ["reworded", "two", "second"],
    ["unchanged", "one", "one"],
    ["new", undefined, "four"],
    ["dropped", "three", undefined],
  ]);
});

it("shows the lines that a patch gained and lost", () => {
  const [change] = compareVersions([patch("one", sampleDiff())], [patch("one", sampleDiff(undefined, "put(widget);"))]);
  expect(change).toMatchObject({ status: "changed", sections: [{ path: "net/widget/core.c" }] });
  expect(change!.sections[0]!.runs.flat().filter((line) => line.change !== "same")).toEqual([
    { change: "lost", text: "+\tkfree(widget);" },
    { change: "gained", text: "+\tput(widget);" },
  ]);
});
