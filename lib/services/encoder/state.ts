import { z } from "zod";
import { combinationSchema } from "@/lib/encoder/combination";
import type { Setting } from "../settings";

const stateSchema = z.discriminatedUnion("status", [
  z.object({ status: z.literal("off") }),
  z.object({ status: z.literal("broken"), problem: z.string() }),
  z.object({
    status: z.literal("on"),
    model: z.string(),
    base: z.string(),
    runtime: z.string(),
    combination: combinationSchema,
  }),
]);

export type EncoderState = z.infer<typeof stateSchema>;

/** Written by the embeddings job, so that ranking and the pages need neither the model's files nor its runtime. */
export const ENCODER_STATE: Setting<EncoderState> = {
  key: "encoder",
  schema: stateSchema,
  fallback: { status: "off" },
};
