import { z } from "zod";
import { unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { listField } from "@/lib/services/fields";
import { type Setting, writeSetting } from "@/lib/services/settings";

/** Frames that an admin has added to the parser's own noise list. */
export const NOISE_FRAMES: Setting<string[]> = { key: "noiseFrames", schema: z.array(z.string()), fallback: [] };

const MOST_NOISE_FRAMES = 500;

const noiseFrame = z
  .string()
  // People copy a frame from a trace, with its suffix and offset.
  .transform((text) => text.replace(/(?:\.[\w.]+)?(?:\+0x[\da-f]+\/0x[\da-f]+)?$/, ""))
  .pipe(
    z
      .string()
      .regex(/^[\w*:<>]{1,200}$/, "must be a function's name, in which * stands for any text")
      .regex(/[A-Za-z].*[A-Za-z\d]/, "must have at least two letters, or it would match nearly every function"),
  );

export const noiseFramesField = listField(z.string().max(300).pipe(noiseFrame), MOST_NOISE_FRAMES);

/** New reports are parsed with these at once; stored ones at the next reparse. */
export async function saveNoiseFrames(db: Queryable, given: string[]): Promise<{ frames: string[] }> {
  const frames = unique(given).sort();
  await writeSetting(db, NOISE_FRAMES, frames);
  return { frames };
}
