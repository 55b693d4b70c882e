import type { Queryable } from "@/lib/db/client";
import { orNotFound } from "@/lib/errors";

export async function loadTestRunLog(db: Queryable, id: number): Promise<string> {
  const run = await db.testRun.findUnique({ where: { id }, select: { log: true } });
  return orNotFound(run?.log, `The log of test run ${id}`);
}
