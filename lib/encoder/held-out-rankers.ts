import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { z } from "zod";
import { messageOf, Refusal } from "@/lib/errors";
import { FEATURES } from "@/lib/suggestions/features";
import { rank } from "@/lib/suggestions/rank";
import { Forest, type Tree } from "@/lib/suggestions/trees";
import type { GroupRanker } from "./training-set";

const foldsSchema = z.array(z.object({ features: z.array(z.string()), trees: z.array(z.custom<Tree>()) })).min(2);

async function readFolds(path: string): Promise<z.infer<typeof foldsSchema>> {
  try {
    return foldsSchema.parse(JSON.parse(await readFile(path, "utf8")));
  } catch (error) {
    const cause = error instanceof z.ZodError ? "" : ` (${messageOf(error)})`;
    throw new Refusal("invalid_input", `${path} is not what training/ranker.ts --held-out writes${cause}.`);
  }
}

/**
 * Ranks each bug with trees that never saw its group. On the bugs that it was trained on, the shipped ranker is
 * almost never wrong, and a combination fitted there would learn to ignore the encoder.
 */
export async function readHeldOutRankers(path: string): Promise<GroupRanker> {
  const folds = await readFolds(path);
  if (folds.some(({ features }) => features.join() !== FEATURES.crashes.names.join())) {
    throw new Refusal("invalid_input", `${path} is from another version of the ranker. Train it again.`);
  }
  const forests = folds.map(({ trees }) => new Forest(trees));
  // The same folds as `fold_of` in training/ranker.py.
  const foldOf = (group: string): number => createHash("sha256").update(group).digest().readUInt8() % forests.length;
  return (query, candidates, group) => rank(query, candidates, forests[foldOf(group)]);
}
