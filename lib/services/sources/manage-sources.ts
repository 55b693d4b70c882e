import type { Database, Source } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { orNotFound } from "@/lib/errors";
import { intakeCircleOf } from "@/lib/services/access/circles";
import { OPERATOR } from "@/lib/services/actor";
import { describeSource, type SourceConfig, sourceKey } from "@/lib/sources/source-config";
import { configFromInput, type SourceInput } from "./source-input";

/** A run writes its heartbeat every few seconds; after this much silence its process is gone. */
const SILENCE_MS = 60_000;

export type SourceView = Omit<Source, "key" | "config" | "runId" | "heartbeatAt"> & {
  name: string;
  location: string;
  config: SourceConfig;
  state: "running" | "waiting" | "idle";
};

export const NOT_RUNNING = { runId: null, heartbeatAt: null, notice: null };

export function nextRunAt(intervalMinutes: number | null, from = new Date()): Date | null {
  return intervalMinutes ? new Date(from.getTime() + intervalMinutes * 60_000) : null;
}

function viewOf({ key: _key, runId: _runId, heartbeatAt, ...source }: Source): SourceView {
  const config = source.config as SourceConfig;
  const isRunning = heartbeatAt !== null && Date.now() - heartbeatAt.getTime() < SILENCE_MS;
  const isDue = source.dueAt !== null && source.dueAt <= new Date();
  return { ...source, ...describeSource(config), config, state: isRunning ? "running" : isDue ? "waiting" : "idle" };
}

export async function listSources(db: Database): Promise<SourceView[]> {
  return (await db.source.findMany({ orderBy: { id: "asc" } })).map(viewOf);
}

export async function requireSource(db: Database, id: number): Promise<SourceView> {
  return viewOf(orNotFound(await db.source.findUnique({ where: { id } }), `Source ${id}`));
}

/** Longest waiting first. A run that died is still due, so it is resumed. */
export async function dueSourceIds(db: Database): Promise<number[]> {
  const due = await db.source.findMany({
    where: {
      dueAt: { lte: new Date() },
      OR: [{ heartbeatAt: null }, { heartbeatAt: { lt: new Date(Date.now() - SILENCE_MS) } }],
    },
    select: { id: true },
    orderBy: [{ dueAt: "asc" }, { id: "asc" }],
  });
  return due.map(({ id }) => id);
}

/** Adds a source, or updates the one that reads the same thing. What the input leaves out stays as it was. */
export async function saveSource(db: Database, input: SourceInput, actor = OPERATOR): Promise<SourceView> {
  const given = await configFromInput(input);
  const key = sourceKey(given);
  const intervalMinutes = input.intervalMinutes === 0 ? null : input.intervalMinutes;
  return exclusively(db, "sources", async (tx) => {
    const known = await tx.source.findUnique({ where: { key } });
    const circleId = input.visibility && (input.visibility === "private" ? await intakeCircleOf(tx, actor) : null);
    if (!known) return viewOf(await tx.source.create({ data: { key, config: given, intervalMinutes, circleId } }));
    const before = known.config as SourceConfig & { since?: string };
    const config: typeof before = input.since || input.lists ? given : before;
    // Checkpoints say that all before them was read, which an earlier start makes untrue.
    const startsEarlier = (config.since ?? "") < (before.since ?? "");
    const restart = startsEarlier ? { ...NOT_RUNNING, checkpoints: { deleteMany: {} } } : {};
    return viewOf(await tx.source.update({ where: { key }, data: { config, intervalMinutes, circleId, ...restart } }));
  });
}

/** Has the job run it. `fromStart` forgets what was read; what is stored already is not stored twice. */
export async function requestRun(db: Database, id: number, fromStart = false): Promise<SourceView> {
  await requireSource(db, id);
  if (fromStart) await forgetCheckpoints(db, id);
  return viewOf(await db.source.update({ where: { id }, data: { dueAt: new Date() } }));
}

export async function forgetCheckpoints(db: Database, id: number): Promise<void> {
  await db.source.update({ where: { id }, data: { ...NOT_RUNNING, checkpoints: { deleteMany: {} } } });
}

export async function scheduleSource(db: Database, id: number, minutes: number): Promise<SourceView> {
  const source = await requireSource(db, id);
  const intervalMinutes = minutes || null;
  const next = nextRunAt(intervalMinutes, source.lastSuccessAt ?? new Date(0));
  const dueAt = source.state === "idle" ? next : undefined;
  return viewOf(await db.source.update({ where: { id }, data: { intervalMinutes, dueAt } }));
}

/** Ends the run in progress, in whichever process it is. The next one goes on from there. */
export async function stopSource(db: Database, id: number): Promise<SourceView> {
  const { intervalMinutes } = await requireSource(db, id);
  return viewOf(await db.source.update({ where: { id }, data: { ...NOT_RUNNING, dueAt: nextRunAt(intervalMinutes) } }));
}

/** What it brought in stays. */
export async function removeSource(db: Database, id: number): Promise<void> {
  await requireSource(db, id);
  await db.source.deleteMany({ where: { id } });
}
