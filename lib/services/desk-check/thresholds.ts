import type { GateThresholds, Queryable } from "@/lib/db/client";
import { postingsBySubsystem } from "@/lib/db/queries/desk-checks";
import { read } from "@/lib/db/read";
import { changedThresholds, readThresholds } from "@/lib/desk-check/threshold-input";
import { DEFAULT_THRESHOLDS, strictest, type Thresholds } from "@/lib/desk-check/thresholds";
import type { Actor } from "@/lib/services/actor";

/** By subsystem, for those that have their own. */
export type OwnThresholds = ReadonlyMap<string, Thresholds>;

export type SubsystemThresholds = {
  subsystem: string;
  postings: number;
  thresholds: Thresholds;
  /** Null while it has the defaults. */
  setBy: { name: string; at: Date } | null;
};

export async function loadOwnThresholds(db: Queryable): Promise<OwnThresholds> {
  const rows = await read<GateThresholds>(db)`SELECT * FROM "GateThresholds"`;
  return new Map(rows.map(({ subsystem, thresholds }) => [subsystem, readThresholds(thresholds)]));
}

export function thresholdsFor(subsystems: string[], own: OwnThresholds): Thresholds {
  return strictest(subsystems.flatMap((subsystem) => own.get(subsystem) ?? []));
}

/** Every subsystem that has postings or thresholds of its own. */
export async function listThresholds(db: Queryable): Promise<SubsystemThresholds[]> {
  const counts = new Map((await postingsBySubsystem(db)).map(({ subsystem, postings }) => [subsystem, postings]));
  const rows = new Map((await db.gateThresholds.findMany()).map((row) => [row.subsystem, row]));
  return [...new Set([...counts.keys(), ...rows.keys()])].sort().map((subsystem) => {
    const row = rows.get(subsystem);
    return {
      subsystem,
      postings: counts.get(subsystem) ?? 0,
      thresholds: row ? readThresholds(row.thresholds) : DEFAULT_THRESHOLDS,
      setBy: row ? { name: row.actorName, at: row.updatedAt } : null,
    };
  });
}

export function areDefaults(thresholds: Thresholds): boolean {
  return Object.keys(changedThresholds(thresholds)).length === 0;
}

/** Replaces a subsystem's thresholds. What is left out goes back to its default. */
export async function saveThresholds(
  db: Queryable,
  actor: Actor,
  { subsystem, thresholds: given }: { subsystem: string; thresholds: unknown },
): Promise<{ subsystem: string; thresholds: Thresholds }> {
  const thresholds = readThresholds(given);
  const row = { thresholds: changedThresholds(thresholds), actorName: actor.name };
  if (areDefaults(thresholds)) await db.gateThresholds.deleteMany({ where: { subsystem } });
  else await db.gateThresholds.upsert({ where: { subsystem }, create: { subsystem, ...row }, update: row });
  return { subsystem, thresholds };
}
