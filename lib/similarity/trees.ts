/**
 * A tree is a leaf's value, or a split: the feature's column, the threshold, 1 when a missing value goes high,
 * the tree for values up to the threshold, and the tree for higher ones.
 */
export type Tree = number | [column: number, threshold: number, missingIsHigh: number, low: Tree, high: Tree];

/** Boosted trees as flat arrays. A node's children are neighbours, and a leaf has column -1. */
export class Forest {
  readonly size: number;
  private readonly columns: Int32Array;
  private readonly values: Float64Array;
  private readonly missingIsHigh: Uint8Array;
  private readonly lowChild: Int32Array;

  constructor(trees: Tree[]) {
    this.size = trees.length;
    const nodes = [...trees];
    const lowChild: number[] = [];
    for (const node of nodes) {
      lowChild.push(nodes.length);
      if (typeof node !== "number") nodes.push(node[3], node[4]);
    }
    this.lowChild = Int32Array.from(lowChild);
    this.columns = Int32Array.from(nodes, (node) => (typeof node === "number" ? -1 : node[0]));
    this.values = Float64Array.from(nodes, (node) => (typeof node === "number" ? node : node[1]));
    this.missingIsHigh = Uint8Array.from(nodes, (node) => (typeof node === "number" ? 0 : node[2]));
  }

  /** The sum of trees `from` to `to` for the row that begins at `start`. */
  score(rows: Float32Array, start = 0, from = 0, to = this.size): number {
    const { columns, values, missingIsHigh, lowChild } = this;
    let sum = 0;
    for (let tree = from; tree < to; tree++) {
      let node = tree;
      for (let column = columns[node] as number; column >= 0; column = columns[node] as number) {
        const value = rows[start + column] as number;
        const high = +(value > (values[node] as number)) | (+Number.isNaN(value) & (missingIsHigh[node] as number));
        node = (lowChild[node] as number) + high;
      }
      sum += values[node] as number;
    }
    return sum;
  }
}

export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
