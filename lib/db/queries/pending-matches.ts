import type { PendingMatch, Queryable } from "../client";

/** Has the suggestions job look at these bugs. With `forced` it ranks them again even if their reports are the same. */
export async function queueForMatching(db: Queryable, bugIds: number[], forced = false): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "PendingMatch" AS pending ("bugId", "firstSeenAt", forced)
    SELECT id, "firstSeenAt", ${forced} FROM "Bug" WHERE id = ANY(${bugIds}::int[]) ORDER BY id
    ON CONFLICT ("bugId") DO UPDATE
    SET revision = pending.revision + 1, "firstSeenAt" = EXCLUDED."firstSeenAt", forced = pending.forced OR EXCLUDED.forced`;
}

/** Takes the bugs off the queue, but not one that has changed again since it was read. */
export async function finishMatching(db: Queryable, done: PendingMatch[]): Promise<void> {
  await db.$executeRaw`
    DELETE FROM "PendingMatch" pending
    USING unnest(${done.map((row) => row.bugId)}::int[], ${done.map((row) => row.revision)}::int[]) AS done(id, revision)
    WHERE pending."bugId" = done.id AND pending.revision = done.revision`;
}

/** Empties the index and queues every bug. Suggestions stay until their bug has been ranked again. */
export async function restartMatching(db: Queryable): Promise<void> {
  await db.$executeRaw`DELETE FROM "SimilarityToken"`;
  await db.$executeRaw`DELETE FROM "BugSignature"`;
  await db.$executeRaw`DELETE FROM "PatchSignature"`;
  await db.$executeRaw`
    INSERT INTO "PendingMatch" ("bugId", "firstSeenAt") SELECT id, "firstSeenAt" FROM "Bug" ON CONFLICT DO NOTHING`;
}
