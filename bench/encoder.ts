// Measures the encoder that OOPSDESK_ENCODER names.
//   npx tsx bench/encoder.ts speed REPORTS.jsonl.gz   time per crash, memory, and the search among many bugs
//   npx tsx bench/encoder.ts dedup REPORTS.jsonl      answers like `oopsdesk dedup`, by similarity alone
import { type Embedding, EmbeddingIndex } from "@/lib/encoder/embedding-index";
import { loadEncoder } from "@/lib/encoder/encoder";
import { configuredFolder } from "@/lib/encoder/model-folder";
import { openPaths } from "@/lib/input/open-paths";
import { readReportLines } from "@/lib/sources/report-lines";
import { type Specimen, specimenOf } from "@/lib/suggestions/specimen";

const TIMED_CRASHES = 300;
const SEARCHED_BUGS = 65_000;
const SEARCHES = 30;

async function* specimensIn(path: string): AsyncGenerator<{ id: string | number; specimen: Specimen }> {
  for await (const item of readReportLines(openPaths([path]))) {
    if ("rejection" in item) throw new Error(item.rejection.reason);
    yield { id: item.line.id, specimen: specimenOf({ title: item.line.title, log: item.line.report }) };
  }
}

async function timed(name: string, count: number, work: () => unknown): Promise<void> {
  const [wall, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const each = (milliseconds: number): string => (milliseconds / count).toFixed(1);
  console.log(`${name}: ${each((user + system) / 1000)} ms of CPU, ${each(performance.now() - wall)} ms elapsed`);
}

async function speed(folder: string, path: string): Promise<void> {
  const all: Specimen[] = [];
  for await (const { specimen } of specimensIn(path)) all.push(specimen);
  const specimens = all.filter((_, at) => at % Math.ceil(all.length / TIMED_CRASHES) === 0);
  const before = process.memoryUsage.rss();
  const encoder = await loadEncoder(folder);
  // WebAssembly is compiled again, better, while it first runs.
  for (const specimen of specimens.slice(0, 30)) await encoder.embed(specimen);
  const embeddings: Embedding[] = [];
  await timed(`Embedding one crash with ${encoder.runtime}`, specimens.length, async () => {
    for (const specimen of specimens) embeddings.push((await encoder.embed(specimen)) ?? new Int8Array());
  });
  console.log(`Memory for the runtime and model: ${((process.memoryUsage.rss() - before) / 1e6).toFixed(0)} MB`);

  const index = new EmbeddingIndex();
  for (let bug = 0; bug < SEARCHED_BUGS; bug++)
    index.set(bug, (embeddings[bug % embeddings.length] as Embedding).slice());
  await timed(`Searching ${SEARCHED_BUGS} embeddings`, SEARCHES, () => {
    for (let bug = 0; bug < SEARCHES; bug++) index.nearest(bug);
  });
}

async function dedup(folder: string, path: string): Promise<void> {
  const encoder = await loadEncoder(folder);
  const index = new EmbeddingIndex();
  const ids: (string | number)[] = [];
  for await (const { id, specimen } of specimensIn(path)) {
    const embedding = await encoder.embed(specimen);
    if (embedding) index.set(ids.length, embedding);
    const candidates = index.nearest(ids.length).map(({ bug, similarity }) => ({ id: ids[bug], score: similarity }));
    console.log(JSON.stringify({ id, candidates }));
    ids.push(id);
  }
}

const [mode, path] = process.argv.slice(2);
const folder = configuredFolder();
if (!folder || !path || (mode !== "speed" && mode !== "dedup")) {
  throw new Error("Usage: OOPSDESK_ENCODER=DIR npx tsx bench/encoder.ts speed|dedup REPORTS.jsonl");
}
await (mode === "speed" ? speed : dedup)(folder, path);
