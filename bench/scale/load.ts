import type { Database } from "@/lib/db/client";
import { InputFile } from "@/lib/input/input-file";
import { Spool } from "@/lib/input/spool";
import { runCli } from "@/lib/testing/run-cli";
import { addActivity } from "./activity";
import type { Inventor } from "./invent";

const BARE_BATCHES = [100, 500];

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

function* asBytes(texts: Iterable<string>): Generator<Buffer> {
  for (const text of texts) yield Buffer.from(text);
}

/** The floor to compare with: the same text, read from the same file, into a table with nothing but a key. */
async function insertBare(db: Database, path: string, batchSize: number): Promise<void> {
  await db.$executeRaw`CREATE TABLE bare (id serial PRIMARY KEY, report text)`;
  let batch: string[] = [];
  const flush = (): Promise<number> => db.$executeRaw`INSERT INTO bare (report) SELECT unnest(${batch}::text[])`;
  for await (const { bytes } of (await InputFile.open(path, path)).lines()) {
    if (batch.push(JSON.parse(bytes.toString()).report) < batchSize) continue;
    await flush();
    batch = [];
  }
  await flush();
}

/** Fills the database, and prints how fast that went. */
export async function loadInvented(db: Database, url: string, inventor: Inventor): Promise<void> {
  const spool = new Spool();
  const command = (...args: string[]): Promise<number> =>
    seconds(async () => {
      const { status, stderr } = await runCli(args, { env: { DATABASE_URL: url } });
      if (status !== 0) throw new Error(stderr);
    });
  try {
    const reports = await spool.save(asBytes(inventor.reportLines()));
    const rate = inventor.size.reports / (await command("import", reports));
    console.log(`reports parsed and stored: ${rate.toFixed(0)} a second`);
    for (const batchSize of BARE_BATCHES) {
      const bare = inventor.size.reports / (await seconds(() => insertBare(db, reports, batchSize)));
      await db.$executeRaw`DROP TABLE bare`;
      console.log(`bare inserts, ${batchSize} at once: ${bare.toFixed(0)} a second; ratio ${(rate / bare).toFixed(2)}`);
    }
    const mail = await command("import", await spool.save(asBytes(inventor.mail())));
    console.log(`mail: ${mail.toFixed(0)} s for ${await db.posting.count()} postings`);
    console.log(`suggestions and desk checks: ${(await command("worker", "--until-idle")).toFixed(0)} s`);
    await addActivity(db);
    await command("worker", "--until-idle");
    await db.$executeRaw`VACUUM ANALYZE`;
  } finally {
    await spool.discard();
  }
}
