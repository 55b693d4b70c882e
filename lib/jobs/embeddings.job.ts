import type { Database } from "@/lib/db/client";
import { staleEmbeddings } from "@/lib/db/queries/stale-embeddings";
import { describeFailure, type Encoder, loadEncoder } from "@/lib/encoder/encoder";
import { configuredFolder, folderStamp } from "@/lib/encoder/model-folder";
import { isRefusal } from "@/lib/errors";
import { log } from "@/lib/server/log";
import { adoptEncoderState, embedSomeBugs, queueSomeEmbeddedBugs } from "@/lib/services/encoder/embed-bugs";
import { ENCODER_STATE, type EncoderState } from "@/lib/services/encoder/state";
import { readSetting } from "@/lib/services/settings";
import type { Job } from "./job";

/** What this process made of its OOPSDESK_ENCODER. It looks again only when the folder's files change. */
let loaded: { stamp: string | null; encoder: Encoder | null } | undefined;

async function currentStamp(): Promise<string | null> {
  const folder = configuredFolder();
  return folder && folderStamp(folder);
}

function broken(error: unknown): EncoderState {
  const problem = describeFailure(configuredFolder() ?? "", error);
  log("error", "encoder unavailable", { problem });
  return { status: "broken", problem };
}

async function reload(db: Database, stamp: string | null): Promise<void> {
  await loaded?.encoder?.close();
  loaded = undefined;
  const folder = configuredFolder();
  let state: EncoderState = { status: "off" };
  let encoder: Encoder | null = null;
  try {
    encoder = folder ? await loadEncoder(folder) : null;
  } catch (error) {
    state = broken(error);
  }
  if (encoder) {
    const { base, combination } = encoder.description;
    state = { status: "on", model: encoder.model, runtime: encoder.runtime, base, combination };
  }
  await adoptEncoderState(db, state).catch(async (error) => {
    await encoder?.close();
    throw error;
  });
  loaded = { stamp, encoder };
}

/** Processes that name different models would undo each other's work for ever, so only the last to load one embeds. */
async function encoderInForce(db: Database): Promise<Encoder | null> {
  if (!loaded?.encoder) return null;
  const state = await readSetting(db, ENCODER_STATE);
  return state.status === "on" && state.model === loaded.encoder.model ? loaded.encoder : null;
}

/** Keeps every bug's embedding up to date, and has the bug ranked again with it. Ranking never waits for this. */
export const job: Job = {
  async due({ db }): Promise<string[]> {
    if (loaded?.stamp !== (await currentStamp())) return ["all"];
    const encoder = await encoderInForce(db);
    if (encoder && (await staleEmbeddings(db, encoder.model, 1)).length > 0) return ["all"];
    return (await db.bugEmbedding.findFirst({ where: { isQueued: false }, select: { id: true } })) ? ["all"] : [];
  },

  async run(_, { db, signal }): Promise<void> {
    while (!signal.aborted) {
      const stamp = await currentStamp();
      if (loaded?.stamp !== stamp) await reload(db, stamp);
      const encoder = await encoderInForce(db);
      try {
        // All are embedded before any is ranked again, so that each meets its candidates' embeddings.
        if (encoder && (await embedSomeBugs(db, encoder))) continue;
      } catch (error) {
        if (!isRefusal(error)) throw error;
        await adoptEncoderState(db, broken(error));
      }
      if (!(await queueSomeEmbeddedBugs(db))) return;
    }
  },
};
