import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { queueForMatching } from "@/lib/db/queries/pending-matches";
import { openSuggestionsFor } from "@/lib/db/queries/suggestions";
import { ENCODER_STATE } from "@/lib/services/encoder/state";
import { encoderStatus } from "@/lib/services/encoder/status";
import { readSetting, writeSetting } from "@/lib/services/settings";
import { compareClusters } from "@/lib/services/suggestions/compare-clusters";
import { describeSuggestions } from "@/lib/services/suggestions/describe-suggestions";
import { apiAs } from "@/lib/testing/api";
import { bugLines } from "@/lib/testing/crash-logs";
import { drainJob, importFiles, testDatabase } from "@/lib/testing/database";
import { tinyEncoderFiles, tinyEncoderFolder } from "@/lib/testing/tiny-encoder";
import { job as embeddings } from "./embeddings.job";
import { job as suggestions } from "./suggestions.job";

const db = testDatabase();
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Years apart and with no word in common, so that only the encoder can relate them. */
async function addBugs(...names: string[]) {
  const year = 2010 + (await db.bug.count());
  const bugs = names.map((name, at) => ({ name, title: name, report: name, date: `${year + at}-03-01` }));
  await importFiles(db, { "bugs.jsonl": bugLines(bugs) });
}

async function workWith(folder: string) {
  vi.stubEnv("OOPSDESK_ENCODER", folder);
  for (const job of [suggestions, embeddings, suggestions]) await drainJob(db, job);
}

async function likelyPairs() {
  const likely = await db.suggestion.findMany({
    where: { probability: { gt: 0.5 } },
    include: { bug: true, otherBug: true },
  });
  return [...new Set(likely.map(({ bug, otherBug }) => [bug.title, otherBug.title].sort().join()))];
}

function replaceFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

describe("the embeddings job", () => {
  it("suggests what the ranker misses, and takes it back when turned off", async () => {
    await addBugs("quokka", "heron", "wombat");
    await workWith("");
    expect(await likelyPairs()).toEqual([]);

    await workWith(tinyEncoderFolder());
    expect(await likelyPairs()).toEqual(["quokka,wombat"]);
    expect(await encoderStatus(db)).toMatchObject({ status: "on", base: "tiny", embeddedBugs: 3, bugs: 3 });
    const { id } = await db.bug.findFirstOrThrow({ where: { title: "wombat" } });
    const [best] = await describeSuggestions(db, await openSuggestionsFor(db, [id]));
    const reason = {
      supports: true,
      text: expect.stringMatching(/^the encoder finds their traces alike \(\d+% without/),
    };
    expect(best?.reasons).toContainEqual(reason);
    expect((await compareClusters(db, best!.cluster.id, best!.other.id)).reasons).toContainEqual(reason);

    await workWith("");
    expect(await likelyPairs()).toEqual([]);
    expect(await encoderStatus(db)).toMatchObject({ status: "off", embeddedBugs: 0 });
  });

  it("embeds only what is new or changed", async () => {
    const folder = tinyEncoderFolder();
    await addBugs("quokka", "heron");
    await workWith(folder);
    const first = await db.bugEmbedding.findFirstOrThrow({ where: { bug: { title: "quokka" } } });
    await addBugs("emu");
    const { id } = await db.bug.findFirstOrThrow({ where: { title: "heron" } });
    await db.bug.update({ where: { id }, data: { title: "wombat" } });
    await queueForMatching(db, [id]);
    await workWith(folder);
    expect(await likelyPairs()).toEqual(["quokka,wombat"]);
    expect(await db.bugEmbedding.findUnique({ where: { id: first.id } })).toEqual(first);
    expect(await db.bugEmbedding.count()).toBe(3);
  });

  it("embeds everything again when the model in the folder changes", async () => {
    const folder = tinyEncoderFolder();
    await addBugs("quokka", "heron", "wombat");
    await workWith(folder);
    replaceFiles(folder, tinyEncoderFiles({ topics: [["quokka", "heron"], ["wombat"]] }));
    await workWith(folder);
    expect(await likelyPairs()).toEqual(["heron,quokka"]);
  });

  it("says once why a model is broken, ranks without it, and recovers when it is mended", async () => {
    const logged = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const folder = tinyEncoderFolder();
    replaceFiles(folder, { "model.onnx": "not a model" });
    await importFiles(db, { "bugs.jsonl": bugLines([{ name: "quokka_open" }, { name: "wombat_open" }]) });
    await workWith(folder);
    await workWith(folder);
    expect(logged.mock.calls.filter(([line]) => String(line).includes("model.onnx cannot be used"))).toHaveLength(1);
    expect(await db.suggestion.count()).toBe(1);
    expect(await (await (await apiAs(db, "admin"))("GET", "/encoder")).json()).toMatchObject({
      status: "broken",
      problem: expect.stringContaining("model.onnx cannot be used"),
    });
    expect((await (await apiAs(db, "viewer"))("GET", "/encoder")).status).toBe(403);

    replaceFiles(folder, tinyEncoderFiles());
    await workWith(folder);
    expect(await encoderStatus(db)).toMatchObject({ status: "on", embeddedBugs: 2 });
  });

  it("leaves the work to another process that has since loaded another model", async () => {
    const folder = tinyEncoderFolder();
    await workWith(folder);
    const theirs = { ...(await readSetting(db, ENCODER_STATE)), model: "theirs" };
    await writeSetting(db, ENCODER_STATE, theirs);
    await addBugs("quokka");
    await workWith(folder);
    expect(await readSetting(db, ENCODER_STATE)).toEqual(theirs);
    expect(await db.bugEmbedding.count()).toBe(0);
  });

  it("never relates sample bugs to real ones", async () => {
    await addBugs("quokka", "wombat");
    await db.bug.updateMany({ where: { title: "wombat" }, data: { isSample: true } });
    await workWith(tinyEncoderFolder());
    expect(await db.suggestion.count()).toBe(0);
  });
});
