import type { Specimen } from "@/lib/suggestions/specimen";
import { EmbeddingIndex, type Opinion } from "./embedding-index";
import { describeFailure, type Encoder, loadEncoder } from "./encoder";
import { configuredFolder } from "./model-folder";

/**
 * The encoder's opinion of each bug in a stream, from the earlier ones alone. It has none when it is off, and none
 * from the moment that it fails, which `warn` hears of once.
 */
export function replayOpinions(
  warn: (message: string) => void,
): (bug: number, specimen: Specimen) => Promise<Opinion | null> {
  const index = new EmbeddingIndex();
  let folder = configuredFolder();
  let encoder: Encoder | undefined;
  return async (bug, specimen) => {
    if (!folder) return null;
    try {
      encoder ??= await loadEncoder(folder);
      const embedding = await encoder.embed(specimen);
      if (embedding) index.set(bug, embedding);
      return index.opinion(bug, encoder.description.combination);
    } catch (error) {
      warn(describeFailure(folder, error));
      folder = null;
      return null;
    }
  };
}
