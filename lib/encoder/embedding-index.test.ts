import { describe, expect, it } from "vitest";
import { EmbeddingIndex, toEmbedding } from "./embedding-index";

function indexAtAngles(degrees: number[]) {
  const index = new EmbeddingIndex();
  degrees.forEach((angle, bug) => {
    index.set(bug, toEmbedding([Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)]));
  });
  return index;
}

describe("EmbeddingIndex", () => {
  it("finds the nearest other bugs, the newer of equals first", () => {
    const nearest = indexAtAngles([0, 180, 60, 20, 90, 20]).nearest(0, 3);
    expect(nearest.map(({ bug }) => bug)).toEqual([5, 3, 2]);
    expect(nearest[2]?.similarity).toBeCloseTo(0.5, 2);
  });

  it("has no opinion of a bug without an embedding", () => {
    expect(indexAtAngles([0]).opinion(7, { bias: 0, ranker: 1, similarity: 0, shortfall: 0 })).toBeNull();
  });

  it("combines both scores, and leaves the ranker's where there is no embedding", () => {
    const opinion = indexAtAngles([0, 90, 0]).opinion(0, { bias: -1, ranker: 0.5, similarity: 3, shortfall: -2 });
    const rescored = opinion?.rescore([
      { bug: 1, probability: 0.8 },
      { bug: 9, probability: 0.6 },
      { bug: 2, probability: 0.5 },
    ]);
    expect(rescored).toEqual([
      { bug: 2, probability: expect.closeTo(1 / (1 + Math.exp(-2))) },
      { bug: 9, probability: 0.6 },
      { bug: 1, probability: expect.closeTo(1 / (1 + Math.exp(3 - Math.log(4) / 2))) },
    ]);
  });
});
