import type { DeskCheck, GateOverrule, Queryable } from "@/lib/db/client";
import { postingFigures } from "@/lib/db/queries/desk-checks";
import { read } from "@/lib/db/read";
import { type GateResult, judge, UNCHECKED } from "@/lib/desk-check/judge";
import type { Measurements } from "@/lib/desk-check/measurement";
import { respinNote, withRespin } from "@/lib/desk-check/size";
import type { DeskResult } from "@/lib/desk-check/thresholds";
import { orNotFound } from "@/lib/errors";
import { measureIfQuick } from "./measure-postings";
import { metricsOf } from "./results";
import { loadOwnThresholds, thresholdsFor } from "./thresholds";

export type Overrule = { reason: string; actorName: string; createdAt: Date };

export type ShownGate = GateResult & { overrule: Overrule | null };

export type ShownDeskCheck = {
  postingId: number;
  /** Null, with no gates, while it waits for the job, or when `problem` says why it could not be checked. */
  verdict: DeskResult | null;
  gates: ShownGate[];
  /** The subsystems whose own thresholds apply; empty for the defaults. */
  thresholdsOf: string[];
  treeFiles: number | null;
  problem: string | null;
  unchecked: string;
  /** Worth knowing, though no gate objects to it. */
  note: string | null;
};

/** A posting's stored measurements, judged by the thresholds and overrules now in force. */
export async function showDeskCheck(db: Queryable, postingId: number): Promise<ShownDeskCheck> {
  await measureIfQuick(db, [postingId]);
  const [[found], own, [stored], overrules] = await Promise.all([
    postingFigures(db, { ids: [postingId] }),
    loadOwnThresholds(db),
    read<DeskCheck>(db)`SELECT * FROM "DeskCheck" WHERE "postingId" = ${postingId}`,
    read<GateOverrule>(
      db,
    )`SELECT * FROM "GateOverrule" WHERE "postingId" = ${postingId} AND "withdrawnAt" IS NULL ORDER BY id DESC`,
  ]);
  const figures = orNotFound(found, `Posting ${postingId}`);
  const about = {
    postingId,
    thresholdsOf: figures.subsystems.filter((subsystem) => own.has(subsystem)),
    treeFiles: stored?.treeFiles ?? null,
    problem: stored?.problem ?? null,
    unchecked: UNCHECKED,
    note: respinNote(metricsOf(figures).respinHours),
  };
  if (!figures.metrics || !stored?.measurements) return { ...about, verdict: null, gates: [] };

  const measurements = withRespin(stored.measurements as Measurements, metricsOf(figures).respinHours);
  const { verdict, gates } = judge(measurements, thresholdsFor(figures.subsystems, own), figures.overruled);
  const overruleOf = (name: string): Overrule | null => {
    const row = overrules.find(({ gate }) => gate === name);
    return row ? { reason: row.reason, actorName: row.actorName, createdAt: row.createdAt } : null;
  };
  return { ...about, verdict, gates: gates.map((gate) => ({ ...gate, overrule: overruleOf(gate.name) })) };
}

export function objectionsIn({ gates }: ShownDeskCheck): ShownGate[] {
  return gates.filter(({ status, overrule }) => status !== "pass" && !overrule);
}
