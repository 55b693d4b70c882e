import type { Queryable } from "@/lib/db/client";
import { EmbeddingIndex, type Opinion } from "@/lib/encoder/embedding-index";
import { readSetting } from "../settings";
import { ENCODER_STATE } from "./state";

const LOADED_AT_ONCE = 2000;

/** Sample and real bugs never meet. */
type Loaded = { model: string; lastId: number; real: EmbeddingIndex; samples: EmbeddingIndex };

const loadedFrom = new WeakMap<Queryable, Loaded>();

async function loadEmbeddings(db: Queryable, model: string): Promise<Loaded> {
  const known = loadedFrom.get(db);
  const loaded =
    known?.model === model ? known : { model, lastId: 0, real: new EmbeddingIndex(), samples: new EmbeddingIndex() };
  loadedFrom.set(db, loaded);
  for (;;) {
    const rows = await db.bugEmbedding.findMany({
      where: { model, id: { gt: loaded.lastId } },
      select: { id: true, bugId: true, vector: true, bug: { select: { isSample: true } } },
      orderBy: { id: "asc" },
      take: LOADED_AT_ONCE,
    });
    for (const { id, bugId, vector, bug } of rows) {
      const index = bug.isSample ? loaded.samples : loaded.real;
      if (vector.length > 0) index.set(bugId, new Int8Array(vector));
      else index.delete(bugId);
      loaded.lastId = id;
    }
    if (rows.length < LOADED_AT_ONCE) return loaded;
  }
}

/**
 * The encoder's opinion of each of these bugs that it has embedded. Empty when it is off or broken.
 * It may propose a bug that has since been removed, which ranking passes over.
 */
export async function encoderOpinions(db: Queryable, bugIds: number[]): Promise<Map<number, Opinion>> {
  const opinions = new Map<number, Opinion>();
  const state = await readSetting(db, ENCODER_STATE);
  if (state.status !== "on") {
    loadedFrom.delete(db);
    return opinions;
  }
  const { real, samples } = await loadEmbeddings(db, state.model);
  for (const bugId of bugIds) {
    const opinion = real.opinion(bugId, state.combination) ?? samples.opinion(bugId, state.combination);
    if (opinion) opinions.set(bugId, opinion);
  }
  return opinions;
}
