import { bugLines, syzbotIdOf } from "./crash-logs";
import { mboxText, patchBody, sampleDiff } from "./mail";
import { newFile } from "./patches";

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** Files that would each make a page of many megabytes. */
export function largestInputs(bugCount: number): Record<"bugs" | "mail", string> {
  const dupOf = "KASAN: slab-use-after-free Read in crowd_0";
  const reportedBy = `Reported-by: syzbot+${syzbotIdOf("crowd_0")}@syzkaller.appspotmail.com`;
  const code = (lines: number, name: string): string =>
    times(lines, (line) => `\t${name}(dev->queue[${line}], "a <b>");`).join("\n");
  const quote = `${code(300, "quoted").replace(/^/gm, "> +")}\nThis leaks.\n`;
  return {
    bugs: bugLines(times(bugCount, (index) => ({ name: `crowd_${index}`, ...(index > 0 && { dupOf }) }))),
    mail: mboxText([
      { id: "reply", subject: "[PATCH] widget: long reply" },
      {
        id: "essay",
        subject: "Re: [PATCH] widget: long reply",
        under: ["reply"],
        body: 'Why is "a < b" safe?\n'.repeat(480_000),
      },
      ...times(90, (n) => ({
        id: `r${n}`,
        subject: "Re: [PATCH] widget: long reply",
        under: ["reply"],
        hour: n,
        body: quote,
      })),
      {
        id: "files",
        subject: "[PATCH] treewide: many files",
        body: patchBody("All.", times(5000, (n) => sampleDiff(`drivers/net/w${n}.c`)).join("")),
      },
      ...times(150, (n) => ({
        id: `fix${n}`,
        from: `Agent ${n} <agent${n}@example.org>`,
        subject: `[PATCH] crowd: attempt ${n}`,
        body: patchBody(
          `${"Because. ".repeat(n === 0 ? 100_000 : 20)}\n\n${reportedBy}`,
          sampleDiff(undefined, `try_${n}();`),
        ),
      })),
      ...[1, 2].flatMap((version) =>
        times(60, (n) => ({
          id: `v${version}-${n}`,
          subject: `[PATCH v${version} ${n + 1}/60] gadget: long series, step ${n}`,
          under: n > 0 ? [`v${version}-0`] : [],
          hour: 100 * version,
          body: patchBody("A step.", newFile(`net/gadget/f${n}.c`, code(n === 1 ? 4000 : 40, `v${version}_${n}`))),
        })),
      ),
    ]),
  };
}
