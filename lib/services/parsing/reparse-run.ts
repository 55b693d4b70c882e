import { randomUUID } from "node:crypto";
import { z } from "zod";
import { PARSER_VERSION } from "@/lib/crash/parse";
import type { Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { Refusal } from "@/lib/errors";
import type { Actor } from "@/lib/services/actor";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { advanceReparse, beginReparse, progressSchema } from "./reparse";

const runSchema = progressSchema.extend({ id: z.string(), startedBy: z.string(), startedAt: z.string() });

/** A reparse that was started from a page or the API, and that a job carries out. */
export type ReparseRun = z.output<typeof runSchema>;

const LATEST: Setting<{ run: ReparseRun | null }> = {
  key: "reparse",
  schema: z.object({ run: runSchema.nullable() }),
  fallback: { run: null },
};

export async function latestReparse(db: Queryable): Promise<ReparseRun | null> {
  return (await readSetting(db, LATEST)).run;
}

export type ParserStatus = { parserVersion: number; outdatedReports: number; run: ReparseRun | null };

export async function parserStatus(db: Queryable): Promise<ParserStatus> {
  const outdatedReports = await db.report.count({ where: { parserVersion: { lt: PARSER_VERSION } } });
  return { parserVersion: PARSER_VERSION, outdatedReports, run: await latestReparse(db) };
}

/** A preview gives way to a new run. One that applies does not, since it would leave bugs half regrouped. */
export function startReparse(db: Database, actor: Actor, apply: boolean): Promise<ReparseRun> {
  return exclusively(db, "reparse", async (tx) => {
    const current = await latestReparse(tx);
    if (current?.apply && current.stage !== "done") {
      throw new Refusal("conflict", `${current.startedBy} is applying changes. Wait until that is done.`);
    }
    const started = { id: randomUUID(), startedBy: actor.name, startedAt: new Date().toISOString() };
    const run = { ...(await beginReparse(tx, apply)), ...started };
    await writeSetting(tx, LATEST, { run });
    return run;
  });
}

export async function continueReparse(db: Database, signal: AbortSignal): Promise<void> {
  for (
    let run = await latestReparse(db);
    run && run.stage !== "done" && !signal.aborted;
    run = await latestReparse(db)
  ) {
    const next = { ...run, ...(await advanceReparse(db, run)) };
    await exclusively(db, "reparse", async (tx) => {
      if ((await latestReparse(tx))?.id === next.id) await writeSetting(tx, LATEST, { run: next });
    });
  }
}
