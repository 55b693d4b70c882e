import type { Database } from "@/lib/db/client";
import { InputFile } from "@/lib/input/input-file";
import { openPaths } from "@/lib/input/open-paths";
import { Spool } from "@/lib/input/spool";
import { OPERATOR } from "@/lib/services/actor";
import { runImport } from "@/lib/services/import/run-import";
import { runCli } from "@/lib/testing/run-cli";
import type { Inventor } from "./invent";

const BARE_BATCH = 100;

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

function* asBytes(texts: Iterable<string>): Generator<Buffer> {
  for (const text of texts) yield Buffer.from(text);
}

/** The floor to compare with: the same text, read from the same file, into a table with nothing but a key. */
async function insertBare(db: Database, path: string): Promise<void> {
  await db.$executeRaw`CREATE TABLE bare (id serial PRIMARY KEY, report text)`;
  let batch: string[] = [];
  const flush = (): Promise<number> => db.$executeRaw`INSERT INTO bare (report) SELECT unnest(${batch}::text[])`;
  for await (const { bytes } of (await InputFile.open(path, path)).lines()) {
    if (batch.push(JSON.parse(bytes.toString()).report) < BARE_BATCH) continue;
    await flush();
    batch = [];
  }
  await flush();
}

/** Fills the database, and prints how fast that went. */
export async function loadInvented(db: Database, url: string, inventor: Inventor): Promise<void> {
  const spool = new Spool();
  const importing = async (path: string): Promise<void> => {
    const { rejections } = await runImport(db, OPERATOR, openPaths([path]));
    if (rejections[0]) throw new Error(`The invented data was rejected: ${rejections[0].reason}`);
  };
  try {
    const reports = await spool.save(asBytes(inventor.reportLines()));
    const bare = inventor.size.reports / (await seconds(() => insertBare(db, reports)));
    await db.$executeRaw`DROP TABLE bare`;
    const full = inventor.size.reports / (await seconds(() => importing(reports)));
    console.log(
      `reports a second: ${full.toFixed(0)} parsed and stored, ${bare.toFixed(0)} bare; ratio ${(full / bare).toFixed(2)}`,
    );

    const mail = await spool.save(asBytes(inventor.mail()));
    console.log(
      `mail: ${(await seconds(() => importing(mail))).toFixed(1)} s for ${await db.posting.count()} postings`,
    );
    const jobs = await seconds(async () => {
      const { status, stderr } = await runCli(["worker", "--until-idle"], { env: { DATABASE_URL: url } });
      if (status !== 0) throw new Error(stderr);
    });
    console.log(`suggestions and desk checks: ${jobs.toFixed(1)} s`);
    await db.$executeRaw`VACUUM ANALYZE`;
  } finally {
    await spool.discard();
  }
}
