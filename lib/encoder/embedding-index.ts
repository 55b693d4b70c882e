import type { Ranked } from "@/lib/suggestions/rank";
import { type Combination, combine } from "./combination";

/** A direction, in one byte a dimension. Its length carries no meaning. */
export type Embedding = Int8Array;

/** What the encoder adds to the ranking of one bug: candidates before it, and new scores after it. */
export type Opinion = { proposed: number[]; rescore: (ranked: Ranked[]) => Ranked[] };

export type Neighbour = { bug: number; similarity: number };

const PROPOSALS = 10;

export function toEmbedding(values: ArrayLike<number>): Embedding {
  const largest = Math.max(...Array.from(values, Math.abs));
  return Int8Array.from(values, (value) => Math.round((127 * value) / largest));
}

function dot(a: Embedding, b: Embedding): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum = (sum + Math.imul(a[at] as number, b[at] as number)) | 0;
  return sum;
}

const lengthOf = (embedding: Embedding): number => Math.sqrt(dot(embedding, embedding)) || 1;

export function cosine(a: Embedding, b: Embedding): number {
  return dot(a, b) / lengthOf(a) / lengthOf(b);
}

/** Bugs' embeddings in memory. The search is exact, so its time grows with their number. */
export class EmbeddingIndex {
  private readonly entries = new Map<number, { bug: number; embedding: Embedding; length: number }>();

  set(bug: number, embedding: Embedding): void {
    this.entries.set(bug, { bug, embedding, length: lengthOf(embedding) });
  }

  delete(bug: number): void {
    this.entries.delete(bug);
  }

  /** The other bugs that are most like this one, best first. */
  nearest(bug: number, count = PROPOSALS): Neighbour[] {
    const query = this.entries.get(bug);
    if (!query) return [];
    const best: Neighbour[] = [];
    let least = Number.NEGATIVE_INFINITY;
    for (const other of this.entries.values()) {
      const similarity = dot(query.embedding, other.embedding) / query.length / other.length;
      if (similarity < least || other === query) continue;
      best.push({ bug: other.bug, similarity });
      best.sort((a, b) => b.similarity - a.similarity || b.bug - a.bug).splice(count);
      least = best[count - 1]?.similarity ?? least;
    }
    return best;
  }

  /** Null when the bug has no embedding. */
  opinion(bug: number, weights: Combination): Opinion | null {
    const query = this.entries.get(bug);
    if (!query) return null;
    const similarityTo = (other: number): number | null => {
      const entry = this.entries.get(other);
      return entry ? cosine(query.embedding, entry.embedding) : null;
    };
    return {
      proposed: this.nearest(bug).map((neighbour) => neighbour.bug),
      rescore: (ranked) => combine(ranked, similarityTo, weights),
    };
  }
}
