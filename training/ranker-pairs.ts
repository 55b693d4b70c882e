import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@/bench/seeded-random";
import { FEATURES } from "@/lib/suggestions/features";
import type { PairingName } from "@/lib/suggestions/pairings";
import type { Profile } from "@/lib/suggestions/profile";
import type { Rarities } from "@/lib/suggestions/rarity";
import { Replay } from "@/lib/suggestions/replay";
import type { Kind } from "@/lib/suggestions/specimen";
import type { Item } from "./ranker-items";

export type Profiled = Item & { profile: Profile };

/** The look-alikes are all kept. A sample of the easy rest is weighted to stand for them all. */
const HARD_PLACES = 10;
const EASY_SHARE = 0.06;

const isSameBug = (a: Item, b: Item): boolean => a.groups.some((group) => b.groups.includes(group));
const isOwn = (a: Item, b: Item): boolean => a.author !== undefined && a.author === b.author;

/**
 * Nobody said that two patches differ: they only lack a label in common. Near copies are mostly one patch under a new
 * title, and those with one Fixes: commit and one function are often rivals, so neither is used as a wrong answer.
 */
function isDoubtful(feature: (name: string) => number): boolean {
  return (
    feature("phrases.cosine") > 0.35 ||
    Math.min(feature("edits.cosine"), feature("hunkLines.cosine")) > 0.5 ||
    (feature("fixes.rarest") > 0 && feature("changed.cosine") > 0.5)
  );
}

/** Writes one pairing's pairs into a folder, in the form that ranker.py reads. */
export class PairWriter {
  private readonly queries: object[] = [];
  private readonly random = seededRandom(1);

  constructor(
    private readonly folder: string,
    private readonly pairing: PairingName,
    private readonly rarities: Rarities,
  ) {
    mkdirSync(folder, { recursive: true });
    rmSync(join(folder, "features.f32"), { force: true });
  }

  /** Each item looks among the earlier ones of the kinds that `asks` gives for it, and is scored under that mode. */
  replay(items: Profiled[], asks: (item: Profiled) => [kind: Kind, mode: string][]): void {
    const replay = new Replay(this.rarities);
    const earlier = new Map<string, Item[]>();
    for (const item of items) {
      const related = item.groups.flatMap((group) => earlier.get(group) ?? []);
      for (const [kind, mode] of asks(item)) {
        const { query, candidates } = replay.lookUp(item.profile, kind);
        // One author's patches are often alike for other reasons, and are never offered as each other's rivals.
        const others = candidates
          .map(({ bug }) => items[bug] as Profiled)
          .filter((other) => !isOwn(item, other) || (isSameBug(item, other) && other.id !== item.id));
        const rows = FEATURES[this.pairing].rowsOf(
          query,
          others.map(({ profile }) => profile),
        );
        const wanted = related.filter((other) => other.specimen.kind === kind && !isOwn(item, other)).length;
        this.queries.push({ id: item.id, mode, group: item.groups[0], wanted, pairs: this.sample(item, others, rows) });
      }
      replay.add(item.profile);
      for (const group of item.groups) earlier.set(group, [...(earlier.get(group) ?? []), item]);
    }
  }

  private sample(item: Item, others: Item[], rows: Float32Array): unknown[] {
    const { names } = FEATURES[this.pairing];
    const bars = ["blend", "blend.timed"].map((name) => {
      const values = Float32Array.from(others, (_, row) => rows[row * names.length + names.indexOf(name)] as number);
      return { values, least: values.toSorted().at(-HARD_PLACES) ?? 0 };
    });
    const kept: Uint8Array[] = [];
    const pairs = others.flatMap((other, row) => {
      const isSame = isSameBug(item, other);
      if (
        !isSame &&
        this.pairing === "prose" &&
        isDoubtful((name) => rows[row * names.length + names.indexOf(name)] as number)
      )
        return [];
      const isHard = isSame || bars.some(({ values, least }) => (values[row] as number) >= least);
      if (!isHard && this.random() >= EASY_SHARE) return [];
      kept.push(new Uint8Array(rows.buffer, 4 * row * names.length, 4 * names.length));
      return [[other.id, +isSame, +isOwn(item, other), isHard ? 1 : 1 / EASY_SHARE]];
    });
    appendFileSync(join(this.folder, "features.f32"), Buffer.concat(kept));
    return pairs;
  }

  finish(): void {
    const exported = { pairing: this.pairing, features: FEATURES[this.pairing].names, queries: this.queries };
    writeFileSync(join(this.folder, "queries.json"), JSON.stringify(exported));
  }
}
