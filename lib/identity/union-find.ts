import { groupBy } from "@/lib/collections";

/** Disjoint sets of numbers. Any number is a set of its own until it is joined. */
export class UnionFind {
  private readonly parents = new Map<number, number>();

  find(item: number): number {
    let root = item;
    for (let parent = this.parents.get(root); parent !== undefined; parent = this.parents.get(root)) root = parent;
    if (root !== item) this.parents.set(item, root);
    return root;
  }

  together(a: number, b: number): boolean {
    return this.find(a) === this.find(b);
  }

  join(a: number, b: number): void {
    const [rootA, rootB] = [this.find(a), this.find(b)];
    if (rootA !== rootB) this.parents.set(Math.max(rootA, rootB), Math.min(rootA, rootB));
  }

  /** The given items, by set, each in the order given. */
  group<T>(items: T[], idOf: (item: T, index: number) => number): T[][] {
    return [...groupBy(items, (item, index) => this.find(idOf(item, index))).values()];
  }
}
