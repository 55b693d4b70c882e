import type { Database } from "@/lib/db/client";
import { readSetting } from "../settings";
import { ENCODER_STATE, type EncoderState } from "./state";

export type EncoderStatus = {
  status: EncoderState["status"];
  /** Why it is broken. */
  problem: string | null;
  /** A hash of the model's files. */
  model: string | null;
  base: string | null;
  runtime: string | null;
  embeddedBugs: number;
  bugs: number;
};

export async function encoderStatus(db: Database): Promise<EncoderStatus> {
  const state = await readSetting(db, ENCODER_STATE);
  const running = state.status === "on" ? state : null;
  const standing = { absorbedById: null };
  return {
    status: state.status,
    problem: state.status === "broken" ? state.problem : null,
    model: running?.model ?? null,
    base: running?.base ?? null,
    runtime: running?.runtime ?? null,
    embeddedBugs: running ? await db.bugEmbedding.count({ where: { model: running.model, bug: standing } }) : 0,
    bugs: await db.bug.count({ where: standing }),
  };
}
