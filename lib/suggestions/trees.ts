/**
 * A tree is a leaf's value, or a split: the feature's column, the threshold, 1 when a missing value goes high,
 * the tree for values up to the threshold, and the tree for higher ones.
 */
export type Tree = number | [column: number, threshold: number, missingIsHigh: number, low: Tree, high: Tree];

const depthOf = (tree: Tree): number =>
  typeof tree === "number" ? 0 : 1 + Math.max(depthOf(tree[3]), depthOf(tree[4]));

/**
 * Boosted trees as flat arrays. A node's children are neighbours, and a leaf is its own low child. So every row takes
 * the same number of steps, and many rows can walk a tree together with no branch to mispredict.
 */
export class Forest {
  readonly size: number;
  private readonly depths: number[];
  private readonly columns: Int32Array;
  private readonly thresholds: Float32Array;
  private readonly missingIsHigh: Uint8Array;
  private readonly lowChild: Int32Array;
  private readonly leaves: Float64Array;

  constructor(trees: Tree[]) {
    this.size = trees.length;
    this.depths = trees.map(depthOf);
    const nodes = [...trees];
    const lowChild: number[] = [];
    for (const node of nodes) {
      lowChild.push(typeof node === "number" ? lowChild.length : nodes.length);
      if (typeof node !== "number") nodes.push(node[3], node[4]);
    }
    this.lowChild = Int32Array.from(lowChild);
    this.columns = Int32Array.from(nodes, (node) => (typeof node === "number" ? 0 : node[0]));
    this.thresholds = Float32Array.from(nodes, (node) => (typeof node === "number" ? Infinity : node[1]));
    this.missingIsHigh = Uint8Array.from(nodes, (node) => (typeof node === "number" ? 0 : node[2]));
    this.leaves = Float64Array.from(nodes, (node) => (typeof node === "number" ? node : 0));
  }

  /** For each row, given by where it starts in `values`, the sum of trees `from` to `to`. */
  scoreRows(values: Float32Array, starts: Int32Array, from = 0, to = this.size): Float64Array {
    const { columns, thresholds, missingIsHigh, lowChild, leaves } = this;
    const sums = new Float64Array(starts.length);
    const places = new Int32Array(starts.length);
    for (let tree = from; tree < to; tree++) {
      for (let row = 0; row < places.length; row++) places[row] = tree;
      for (let step = this.depths[tree] as number; step > 0; step--) {
        for (let row = 0; row < places.length; row++) {
          const node = places[row] as number;
          const value = values[(starts[row] as number) + (columns[node] as number)] as number;
          const isAbove = +(value > (thresholds[node] as number));
          places[row] =
            (lowChild[node] as number) + (isAbove | (+Number.isNaN(value) & (missingIsHigh[node] as number)));
        }
      }
      for (let row = 0; row < places.length; row++) {
        sums[row] = (sums[row] as number) + (leaves[places[row] as number] as number);
      }
    }
    return sums;
  }

  /** The sum of all trees for one row. */
  score(values: Float32Array, start = 0): number {
    return this.scoreRows(values, Int32Array.of(start))[0] as number;
  }
}

export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
