import { describe, expect, it } from "vitest";
import { traceText } from "@/lib/encoder/trace-text";
import type { TrainingTrace } from "@/lib/encoder/training-set";
import { OPERATOR } from "@/lib/services/actor";
import { judgePair } from "@/lib/services/decisions/judge-pair";
import { undoDecision } from "@/lib/services/decisions/undo";
import { specimenOf } from "@/lib/suggestions/specimen";
import { bugLines, syzbotIdOf } from "@/lib/testing/crash-logs";
import { importFiles, testDatabase, testDatabaseUrl } from "@/lib/testing/database";
import { runCli } from "@/lib/testing/run-cli";

const db = testDatabase();

const lines = bugLines([
  { name: "quokka_open", group: "g1", split: "train", date: "2025-03-02" },
  { name: "quokka_close", group: "g1", split: "train", date: "2025-03-01" },
  { name: "heron_poll", group: null, split: "train" },
  { name: "emu_read", group: 7, split: "test" },
  { name: "wombat_write" },
]);

const exportFile = (input: string, ...options: string[]) => runCli(["export-traces", "-", ...options], { input });

describe("export-traces", () => {
  it("writes one split of a labelled file, with the text that inference uses and the ranker's answers", async () => {
    const result = await exportFile(lines, "--split", "train");
    const traces = result.jsonLines() as TrainingTrace[];
    const { title, report } = JSON.parse(lines.split("\n")[0]!);
    expect(result.stderr).toBe("3 traces, 2 labelled, with 1 group of duplicates.\n");
    expect(traces.map(({ group }) => group)).toEqual(["g1", "g1", null]);
    expect(traces[0]?.text).toBe(traceText(specimenOf({ title, log: report }), "words"));
    expect(traces[0]?.rankings.dated).toEqual([[syzbotIdOf("quokka_close"), expect.any(Number)]]);
    expect(traces[1]?.rankings.dated).toEqual([]);
  });

  it("names a bad line and keeps the rest, and warns when splits are mixed", async () => {
    const result = await exportFile(`${lines}{"id":"x","report":"","group":[]}\n`);
    expect(result.status).toBe(1);
    expect(result.stderr).toContain('standard input:6: "group" must be a string, a whole number or null.');
    expect(result.stderr).toContain("Every split is exported (test, train).");
    expect((result.jsonLines() as TrainingTrace[]).map(({ group }) => group)).toEqual(["g1", "g1", null, "7", null]);
  });

  it("refuses a split that no line has", async () => {
    expect(await exportFile(lines, "--split", "Train")).toMatchObject({
      status: 1,
      stdout: "",
      stderr: 'oopsdesk: No line has the split "Train". Found: test, train.\n',
    });
  });

  it("labels an installation's bugs by the decisions in force, with the same text as from a file", async () => {
    await importFiles(db, { "bugs.jsonl": lines });
    const idOf = async (name: string) => (await db.bug.findFirstOrThrow({ where: { function: name } })).id;
    const names = ["quokka_open", "quokka_close", "heron_poll", "emu_read", "wombat_write"];
    const [open, close, heron, emu, wombat] = (await Promise.all(names.map(idOf))) as number[];
    await judgePair(db, OPERATOR, { kind: "same", id: open!, otherId: close! });
    await judgePair(db, OPERATOR, { kind: "different", id: open!, otherId: heron! });
    const mistake = await judgePair(db, OPERATOR, { kind: "different", id: emu!, otherId: wombat! });
    await undoDecision(db, OPERATOR, { id: mistake.decisionId });

    const result = await runCli(["export-traces"], { env: { DATABASE_URL: testDatabaseUrl() } });
    const traces = result.jsonLines() as TrainingTrace[];
    const inOrder = [open, close, heron, emu, wombat].map((id) => traces.find((trace) => trace.id === String(id))!);
    const cluster = String(Math.min(open!, close!));
    expect(inOrder.map(({ group, different }) => [group, different])).toEqual([
      [cluster, [String(heron)]],
      [cluster, [String(heron)]],
      [String(heron), [String(open)]],
      [null, []],
      [null, []],
    ]);
    const fromFile = (await exportFile(lines)).jsonLines() as TrainingTrace[];
    expect(inOrder.map(({ text }) => text)).toEqual(fromFile.map(({ text }) => text));
  });
});
