import { isDeepStrictEqual } from "node:util";
import type { Database } from "@/lib/db/client";
import { queueForMatching } from "@/lib/db/queries/pending-matches";
import { staleEmbeddings } from "@/lib/db/queries/stale-embeddings";
import type { Encoder } from "@/lib/encoder/encoder";
import { bugSpecimens } from "@/lib/services/reports/load-specimens";
import { readSetting, writeSetting } from "../settings";
import { ENCODER_STATE, type EncoderState } from "./state";

const EMBEDDED_AT_ONCE = 32;
const QUEUED_AT_ONCE = 2000;

/** Records which encoder ranking is to use. Any change but a breakdown has the embedded bugs ranked again. */
export async function adoptEncoderState(db: Database, state: EncoderState): Promise<void> {
  if (isDeepStrictEqual(await readSetting(db, ENCODER_STATE), state)) return;
  await db.$transaction(async (tx) => {
    await writeSetting(tx, ENCODER_STATE, state);
    if (state.status === "broken") return;
    await tx.bugEmbedding.updateMany({ where: { isQueued: true }, data: { isQueued: false } });
  });
}

/** Embeds some of the bugs that are new, changed, or embedded by another model. False when there were none. */
export async function embedSomeBugs(db: Database, { model, embed }: Encoder): Promise<boolean> {
  const stale = await staleEmbeddings(db, model, EMBEDDED_AT_ONCE);
  if (stale.length === 0) return false;
  const bugIds = stale.map(({ bugId }) => bugId);
  const specimens = await bugSpecimens(db, bugIds);
  const data = [];
  for (const { bugId, fingerprint } of stale) {
    const specimen = specimens.get(bugId);
    data.push({ bugId, fingerprint, model, vector: new Uint8Array((specimen && (await embed(specimen))) ?? []) });
  }
  await db.$transaction([
    db.bugEmbedding.deleteMany({ where: { bugId: { in: bugIds } } }),
    db.bugEmbedding.createMany({ data }),
  ]);
  return true;
}

/** Has some newly embedded bugs ranked again. False when there were none. */
export async function queueSomeEmbeddedBugs(db: Database): Promise<boolean> {
  return db.$transaction(async (tx) => {
    const waiting = { where: { isQueued: false }, select: { bugId: true }, take: QUEUED_AT_ONCE };
    const bugIds = (await tx.bugEmbedding.findMany(waiting)).map(({ bugId }) => bugId);
    await queueForMatching(tx, bugIds, true);
    await tx.bugEmbedding.updateMany({ where: { bugId: { in: bugIds } }, data: { isQueued: true } });
    return bugIds.length > 0;
  });
}
