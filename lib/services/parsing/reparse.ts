import { z } from "zod";
import type { Database, Queryable } from "@/lib/db/client";
import { NOISE_FRAMES } from "@/lib/services/reports/noise-frames";
import { readSetting } from "@/lib/services/settings";
import { regroupBugs } from "./regroup-bugs";
import { reparseLogs } from "./reparse-logs";
import { addToTally, emptyTally, tallySchema } from "./tally";

export const progressSchema = z.object({
  apply: z.boolean(),
  /** Fixed at the start, so that one run parses every log alike. */
  noiseFrames: z.array(z.string()),
  stage: z.enum(["logs", "bugs", "done"]),
  /** The last log or bug that is done. */
  lastId: z.number(),
  totalLogs: z.number(),
  tally: tallySchema,
});

export type ReparseProgress = z.output<typeof progressSchema>;

export async function beginReparse(db: Queryable, apply: boolean): Promise<ReparseProgress> {
  const noiseFrames = await readSetting(db, NOISE_FRAMES);
  return { apply, noiseFrames, stage: "logs", lastId: 0, totalLogs: await db.log.count(), tally: emptyTally() };
}

/** Does one transaction's worth: first every log is parsed again, then, if applying, every bug is regrouped. */
export async function advanceReparse(db: Database, progress: ReparseProgress): Promise<ReparseProgress> {
  const tally = structuredClone(progress.tally);
  if (progress.stage === "logs") {
    const step = await reparseLogs(db, progress.lastId, progress);
    if (!step) return { ...progress, stage: progress.apply ? "bugs" : "done", lastId: 0 };
    for (const plan of step.plans) addToTally(tally, plan);
    return { ...progress, lastId: step.lastId, tally };
  }
  const step = await regroupBugs(db, progress.lastId);
  if (!step) return { ...progress, stage: "done" };
  tally.moved += step.moved;
  tally.renamedBugs += step.renamedBugs;
  return { ...progress, lastId: step.lastId, tally };
}

/** Parses every stored log again. Without `apply` it only says what would change. */
export async function reparse(
  db: Database,
  apply: boolean,
  onProgress?: (progress: ReparseProgress) => void,
): Promise<ReparseProgress> {
  let progress = await beginReparse(db, apply);
  while (progress.stage !== "done") {
    progress = await advanceReparse(db, progress);
    onProgress?.(progress);
  }
  return progress;
}
