import type { Database, ImportRun } from "@/lib/db/client";
import type { Rejection } from "@/lib/input/open-paths";
import { principalOf } from "@/lib/services/access/reader";
import type { Actor } from "@/lib/services/actor";
import { type Page, type Paging, pageOf, sliceOf } from "@/lib/services/paging";
import type { ImportSummary } from "@/lib/services/reports/import-sink";
import { storable } from "@/lib/text/decode";

const HEARTBEAT_MS = 5000;
/** After this much silence, an import's process or its database has gone. */
const SILENCE_MS = 60_000;

export type ImportState = "running" | "finished" | "cut-off" | "undone";

export type ImportRunRow = Omit<ImportRun, "rejections" | "notes" | "principal" | "aliveAt" | "circleId"> & {
  rejections: Rejection[];
  notes: Rejection[];
  state: ImportState;
  isPrivate: boolean;
  /** Whether this reader may undo it. */
  canUndo: boolean;
};

export function importState({ undoneAt, finishedAt, aliveAt }: ImportRun): ImportState {
  if (undoneAt) return "undone";
  if (finishedAt) return "finished";
  return Date.now() - aliveAt.getTime() < SILENCE_MS ? "running" : "cut-off";
}

/** Whether someone is importing files. A source's run does not count, since it may take hours. */
export async function isImporting(db: Database): Promise<boolean> {
  const aliveAt = { gt: new Date(Date.now() - 3 * HEARTBEAT_MS) };
  return (await db.importRun.count({ where: { sourceId: null, finishedAt: null, aliveAt } })) > 0;
}

export function mayUndo(actor: Actor, { principal }: ImportRun): boolean {
  return principal !== null && (actor.role === "admin" || principal === principalOf(actor));
}

export async function listImportRuns(db: Database, actor: Actor, paging: Paging): Promise<Page<ImportRunRow>> {
  const runs = await db.importRun.findMany({ orderBy: { id: "desc" }, ...sliceOf(paging) });
  const items = runs.map((run) => {
    const { rejections, notes, principal: _principal, aliveAt: _aliveAt, circleId, ...shown } = run;
    const state = importState(run);
    const canUndo = mayUndo(actor, run) && (state === "finished" || state === "cut-off");
    return {
      ...shown,
      rejections: rejections as Rejection[],
      notes: notes as Rejection[],
      state,
      isPrivate: circleId !== null,
      canUndo,
    };
  });
  return pageOf(items, await db.importRun.count(), paging);
}

const storableRejection = ({ file, line, reason }: Rejection): Rejection => ({
  file: storable(file),
  line,
  reason: storable(reason),
});

type Opening = { label: string; circleId: number | null; sourceId?: number };

/** An import's row, which is there from its start and follows it, so that one that is cut off is listed too. */
export class ImportRecord {
  private readonly heartbeat = setInterval(() => this.write().catch(() => {}), HEARTBEAT_MS).unref();
  summary: ImportSummary | undefined;
  label: string;

  private constructor(
    private readonly db: Database,
    private readonly before: ImportRun,
  ) {
    this.label = before.label;
  }

  /** The runs of one source add to one row. */
  static async open(db: Database, actor: Actor, opening: Opening): Promise<ImportRecord> {
    const { sourceId } = opening;
    const data = { ...opening, label: storable(opening.label), actorName: actor.name, principal: principalOf(actor) };
    const update = { finishedAt: null, aliveAt: new Date(), circleId: opening.circleId };
    const row = sourceId
      ? db.importRun.upsert({ where: { sourceId }, create: data, update })
      : db.importRun.create({ data });
    return new ImportRecord(db, await row);
  }

  get id(): number {
    return this.before.id;
  }

  async finish(): Promise<void> {
    clearInterval(this.heartbeat);
    await this.write({ finishedAt: new Date() });
  }

  /** If the database cannot be told, the row's silence says the same. */
  async cutOff(): Promise<void> {
    clearInterval(this.heartbeat);
    await this.write({ aliveAt: new Date(0) }).catch(() => {});
  }

  private async write(ending: { finishedAt?: Date; aliveAt?: Date } = {}): Promise<void> {
    const { added = 0, unchanged = 0, rejected = 0, rejections = [], notes = [] } = this.summary ?? {};
    const data = {
      label: storable(this.label),
      added: this.before.added + added,
      unchanged: this.before.unchanged + unchanged,
      rejected: this.before.rejected + rejected,
      rejections: rejections.map(storableRejection),
      notes: notes.map(storableRejection),
    };
    await this.db.importRun.updateMany({ where: { id: this.id }, data: { ...data, aliveAt: new Date(), ...ending } });
  }
}
