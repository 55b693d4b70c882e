import { FIELD, type Field } from "./fields";
import { alignPaths, Overlap, type Query } from "./overlap";
import { type FieldPair, PAIRINGS, type Pairing, type PairingName } from "./pairings";
import { kindOf, type Profile, termCount } from "./profile";

const DAYS_PER_RELEASE = 65;
const MEASURES = ["cosine", "firstCovered", "secondCovered", "rarest", "mass"];

const nameOf = (pair: FieldPair): string => (typeof pair === "string" ? pair : pair.join("~"));
const sidesOf = (pair: FieldPair): [Field, Field] => (typeof pair === "string" ? [pair, pair] : pair);

/** Turns a query and its candidates into the rows that one pairing's trees read. */
export class Features {
  readonly names: string[];
  private readonly full: FieldPair[];
  private readonly pairs: FieldPair[];
  private readonly facts: Pairing["facts"][string][];
  /** These columns also appear as their distance from the best candidate's. */
  private readonly compared: number[];

  constructor(private readonly pairing: Pairing) {
    const { blended, bags, slight, singles, facts, isContest } = pairing;
    this.full = [...blended, ...bags];
    this.pairs = [...this.full, ...slight, ...singles];
    this.facts = Object.values(facts);
    const own = [
      ...this.full.flatMap((pair) => MEASURES.map((measure) => `${nameOf(pair)}.${measure}`)),
      ...slight.map((pair) => `${nameOf(pair)}.cosine`),
      ...singles.map((field) => `${field}.rarest`),
      ...Object.keys(facts),
      "alignment",
      "alignment.firstDepth",
      "sameCode",
      "mass",
      "blend",
      "blend.timed",
    ];
    const compared = [
      ...this.full.map((pair) => `${nameOf(pair)}.cosine`),
      ...["functions.rarest", "files.rarest", "alignment", "mass", "blend", "blend.timed"],
    ];
    this.compared = isContest ? compared.map((name) => own.indexOf(name)) : [];
    const contest = [...compared.map((name) => `${name}.lead`), "blend.rank", "blend.timed.rank"];
    this.names = isContest ? [...own, ...contest, "newerLookAlikes", "superseded", "shortlistSize"] : own;
  }

  /** One row of `names.length` values for each candidate. NaN means that a side lacks what is compared. */
  rowsOf(query: Query, candidates: Profile[]): Float32Array {
    const { profile, rarity } = query;
    const isSwapped = kindOf(profile) === "crash" && this.pairing !== PAIRINGS.crashes;
    const fields = this.pairs.map((pair): [number, number] => {
      const [first, second] = sidesOf(pair);
      return isSwapped ? [FIELD[second], FIELD[first]] : [FIELD[first], FIELD[second]];
    });
    const totals = fields.slice(0, this.full.length).map(([field]) => {
      const start = profile.starts[field] as number;
      return rarity.subarray(start, start + termCount(profile, field)).reduce((sum, value) => sum + value * value, 0);
    });
    const overlap = new Overlap(query, fields);
    const width = this.names.length;
    const rows = new Float32Array(candidates.length * width);
    candidates.forEach((candidate, row) => {
      overlap.measure(candidate);
      let at = this.writeOverlap(overlap, totals, isSwapped, rows, row * width);
      for (const fact of this.facts) {
        rows[at++] = isSwapped ? fact(candidate, profile, true) : fact(profile, candidate, false);
      }
      this.writeSummary(overlap, profile, candidate, rows, at);
    });
    if (this.pairing.isContest) this.writeContest(rows, profile, candidates);
    return rows;
  }

  /** Returns where the next column goes. */
  private writeOverlap(
    overlap: Overlap,
    totals: number[],
    isSwapped: boolean,
    rows: Float32Array,
    from: number,
  ): number {
    const { cosine, rarity, rarest, returned } = overlap;
    let at = from;
    let pair = 0;
    for (; pair < this.full.length; pair++, at += MEASURES.length) {
      rows[at] = cosine[pair] as number;
      rows[at + 1 + +isSwapped] = (rarity[pair] as number) / (totals[pair] as number);
      rows[at + 2 - +isSwapped] = returned[pair] as number;
      rows[at + 3] = rarest[pair] as number;
      rows[at + 4] = rarity[pair] as number;
    }
    for (; pair < this.full.length + this.pairing.slight.length; pair++) rows[at++] = cosine[pair] as number;
    for (; pair < this.pairs.length; pair++) rows[at++] = rarest[pair] as number;
    return at;
  }

  private writeSummary(overlap: Overlap, a: Profile, b: Profile, rows: Float32Array, from: number): void {
    const { length } = this.pairing.blended;
    let [blend, mass] = [0, 0];
    for (let pair = 0; pair < length; pair++) {
      blend += (overlap.cosine[pair] || 0) / length;
      mass += Math.sqrt(overlap.rarity[pair] || 0);
    }
    const { share, depth } = alignPaths(a, b);
    const shared = (field: Field): number => overlap.count[this.pairs.indexOf(field)] as number;
    const days = daysBetween(a, b);
    rows[from] = share;
    rows[from + 1] = depth;
    // Functions keep their sizes only between kernels that are close, which tells time when there is no date.
    rows[from + 2] = shared("functionSizes") / (shared("functions") + 1);
    rows[from + 3] = mass;
    rows[from + 4] = blend;
    rows[from + 5] = blend / Math.sqrt(1 + (Number.isNaN(days) ? 365 : days) / 30);
  }

  /** Standing out matters as much as being alike. */
  private writeContest(rows: Float32Array, query: Profile, candidates: Profile[]): void {
    const width = this.names.length;
    const column = (number: number): Float32Array => {
      const values = new Float32Array(candidates.length);
      for (let row = 0; row < values.length; row++) values[row] = rows[row * width + number] as number;
      return values;
    };
    let target = this.names.indexOf("blend.timed") + 1;
    const write = (valueAt: (row: number) => number): void => {
      for (let row = 0; row < candidates.length; row++) rows[row * width + target] = valueAt(row);
      target++;
    };
    for (const number of this.compared) {
      let best = 0;
      let second = 0;
      for (let at = number; at < rows.length; at += width) {
        const value = rows[at] as number;
        if (value > second) second = Math.min(value, best);
        if (value > best) best = value;
      }
      for (let start = 0; start < rows.length; start += width) {
        const value = rows[start + number] as number;
        rows[start + target] = value - (value === best ? second : best);
      }
      target++;
    }
    const blends = column(this.names.indexOf("blend"));
    for (const values of [blends, column(this.names.indexOf("blend.timed"))]) {
      const ascending = values.toSorted();
      write((row) => candidates.length - 1 - ascending.lastIndexOf(values[row] as number));
    }
    const days = Float64Array.from(candidates, (candidate) => daysBetween(query, candidate));
    write((row) => {
      let nearer = 0;
      for (let other = 0; other < days.length; other++) {
        const isAsAlike = (blends[other] as number) > 0.8 * (blends[row] as number);
        nearer += +(isAsAlike && (days[other] as number) < (days[row] as number));
      }
      return nearer;
    });
    const successors = successorCounts(candidates);
    write((row) => successors[row] as number);
    write(() => candidates.length);
  }
}

function daysBetween({ facts: a }: Profile, { facts: b }: Profile): number {
  const days = Math.abs(a.day - b.day);
  return Number.isNaN(days) ? Math.abs(a.release - b.release) * DAYS_PER_RELEASE : days;
}

/** syzbot opens "title (2)" only once "title" is closed, so a candidate with a successor is probably long fixed. */
function successorCounts(candidates: Profile[]): number[] {
  const titleOf = ({ terms, starts }: Profile): number | undefined => terms[starts[FIELD.title] as number];
  const latest = new Map<number | undefined, number>();
  for (const candidate of candidates) {
    latest.set(titleOf(candidate), Math.max(latest.get(titleOf(candidate)) ?? 0, candidate.facts.sequence));
  }
  return candidates.map((candidate) => (latest.get(titleOf(candidate)) as number) - candidate.facts.sequence);
}

export const FEATURES: Record<PairingName, Features> = {
  crashes: new Features(PAIRINGS.crashes),
  proseAndCrash: new Features(PAIRINGS.proseAndCrash),
  prose: new Features(PAIRINGS.prose),
};
