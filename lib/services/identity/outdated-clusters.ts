import { z } from "zod";
import type { Database, Queryable } from "@/lib/db/client";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { changingIdentity, refreshClusters } from "./refresh";

/** Raise it when a change in lib/identity should be applied to stored clusters. */
const IDENTITY_RULES_VERSION = 2;
const BUGS_PER_BATCH = 300;

const progressSchema = z.object({ version: z.number(), afterBugId: z.number() });

/** The rules that all clusters follow, and how far the next ones have been applied. */
const PROGRESS: Setting<z.output<typeof progressSchema>> = {
  key: "identityRules",
  schema: progressSchema,
  fallback: { version: 1, afterBugId: 0 },
};

export async function areClustersOutdated(db: Queryable): Promise<boolean> {
  return (await readSetting(db, PROGRESS)).version < IDENTITY_RULES_VERSION;
}

async function deriveBatch(tx: Queryable): Promise<boolean> {
  const { version, afterBugId } = await readSetting(tx, PROGRESS);
  // A bug that nothing has been said about is a cluster of its own under any rules.
  const bugs = await tx.bug.findMany({
    where: { id: { gt: afterBugId }, OR: [{ evidence: { some: { kind: "fix" } } }, { decisions: { some: {} } }] },
    select: { id: true },
    orderBy: { id: "asc" },
    take: BUGS_PER_BATCH,
  });
  await refreshClusters(
    tx,
    bugs.map(({ id }) => id),
  );
  const last = bugs.at(-1);
  await writeSetting(
    tx,
    PROGRESS,
    last ? { version, afterBugId: last.id } : { version: IDENTITY_RULES_VERSION, afterBugId: 0 },
  );
  return last !== undefined;
}

export async function applyIdentityRules(db: Database, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await changingIdentity(db, deriveBatch)));
}
