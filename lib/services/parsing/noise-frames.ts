import { z } from "zod";
import type { Setting } from "@/lib/services/settings";

/** Frames that an admin has added to the parser's own noise list. */
export const NOISE_FRAMES: Setting<string[]> = { key: "noiseFrames", schema: z.array(z.string()), fallback: [] };
