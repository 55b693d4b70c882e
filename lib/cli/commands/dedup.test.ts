import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";
import { driverBug, UNRELATED_BUGS } from "@/lib/testing/similar-crashes";

type Answer = { id: string; candidates: { id: string; score: number }[] };

const lines = [driverBug("wombat", "read"), ...UNRELATED_BUGS, driverBug("wombat", "poll")].map(({ name, ...bug }) =>
  JSON.stringify({ id: name, ...bug }),
);

it("answers each line from the earlier ones alone, however the file was saved", async () => {
  const all = await runCli(["dedup", "-"], { input: lines.join("\n") });
  const answers = all.jsonLines() as Answer[];
  expect(all.status).toBe(0);
  expect(answers[0]).toEqual({ id: "wombat_read", candidates: [] });
  expect(answers.at(-1)?.candidates[0]?.id).toBe("wombat_read");

  const folder = scratchFolder({ "start.gz": gzipSync(`\uFEFF${lines.slice(0, -1).join("\r\n\r\n")}\r\n`) });
  expect((await runCli(["dedup", join(folder, "start.gz")])).jsonLines()).toEqual(answers.slice(0, -1));
  expect((await runCli(["dedup", "-"], { input: lines.join("\r") })).jsonLines()).toEqual(answers);
});

it("names each bad line and its cause, and answers the rest", async () => {
  const bad = ['{"id": "cut', '{"id": 1}', '{"id": 2, "report": "", "date": "01/02/2024"}', lines[0], "[]"];
  const result = await runCli(["dedup", "-"], { input: [lines[0], ...bad, lines[1]].join("\n") });
  expect(result.status).toBe(1);
  expect(result.jsonLines()).toHaveLength(2);
  expect(result.stderr.trimEnd().split("\n")).toEqual([
    expect.stringMatching(/^standard input:2: The line is not JSON/),
    expect.stringMatching(/^standard input:3: "report" must be/),
    expect.stringMatching(/^standard input:4: "date" cannot be read: .* day first or month first\. Write/),
    'standard input:5: The id "wombat_read" was already used at standard input:1.',
    expect.stringMatching(/^standard input:6: Each line must be one JSON object/),
  ]);
});

it("refuses another format once, not line by line", async () => {
  const folder = scratchFolder({ "array.json": `[\n${lines.join(",\n")}\n]`, "oops.log": driverBug("a", "b").report });
  const { status, stderr } = await runCli(["dedup", folder]);
  expect(status).toBe(1);
  expect(stderr.trimEnd().split("\n")).toEqual([
    expect.stringContaining("array.json: This is one JSON array"),
    expect.stringContaining("oops.log: This is not JSON Lines"),
  ]);
});

it("scores a title alike with colour codes and decomposed accents", async () => {
  const answersTo = async (title: string) => {
    const first = JSON.stringify({ id: "first", ...driverBug("wombat", "read"), title });
    return (await runCli(["dedup", "-"], { input: `${first}\n${lines.at(-1)}` })).jsonLines();
  };
  const title = "KASAN: slab-use-after-free Read in wombat_read (Zoë's café)";
  const clean = await answersTo(title);
  expect(clean).toHaveLength(2);
  expect(await answersTo(`\x1b[32m${title.normalize("NFD")}\x1b[0m`)).toEqual(clean);
});

it("says when there was nothing to read", async () => {
  expect(await runCli(["dedup", "-"], { input: "\n" })).toMatchObject({
    status: 0,
    stderr: "The input holds no crashes.\n",
  });
});
