import { describe, expect, it } from "vitest";
import { runCli } from "@/lib/testing/run-cli";
import { scratchFolder } from "@/lib/testing/scratch";
import { tinyEncoderFolder } from "@/lib/testing/tiny-encoder";

type Answer = { candidates: { id: string; score: number }[] };

const input = ["quokka", "heron", "wombat"].map((id) => JSON.stringify({ id, title: id, report: "" })).join("\n");
const dedup = (folder: string) => runCli(["dedup", "-"], { input, env: { OOPSDESK_ENCODER: folder } });

describe("dedup with an encoder", () => {
  it("finds an earlier duplicate that shares no word, which the ranker alone cannot", async () => {
    const alone = (await dedup("")).jsonLines() as Answer[];
    expect(alone[2]?.candidates).toEqual([]);

    const result = await dedup(tinyEncoderFolder());
    const [first, , last] = result.jsonLines() as Answer[];
    expect(result.stderr).toBe("");
    expect(first?.candidates).toEqual([]);
    expect(last?.candidates.map(({ id, score }) => [id, score > 0.5])).toEqual([
      ["quokka", true],
      ["heron", false],
    ]);
  });

  it("warns once of a broken one, and ranks without it", async () => {
    const folder = scratchFolder();
    expect(await dedup(folder)).toMatchObject({
      status: 0,
      stdout: (await dedup("")).stdout,
      stderr: `The encoder in ${folder} is off, and duplicates are ranked without it. encoder.json is missing.\n`,
    });
  });
});
