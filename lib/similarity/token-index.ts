import { FIELD, type Profile, tokensOf } from "./profile";
import { type Rarity, trainedRarity } from "./rarity";
import type { Field } from "./terms";

/** The newest bugs that hold a token, oldest first, and how many hold it in all. */
export type Posting = { count: number; bugs: number[]; weights: number[] };

export type Shortlisted = { bug: number; overlap: number };

export const SHORTLIST_SIZE = 100;

/** Bounds the work for one crash, however many bugs there are. */
const POSTING_LENGTH = 128;
/** Tokens that more training reports than this hold are not indexed at all. */
const MOST_COMMON_SHARE = 0.03;
/** Weights are stored as small integers. */
const WEIGHT_SCALE = 1000;
/** The trained rarity counts as this many reports beside the installation's own. */
const PRIOR_REPORTS = 300;

const FIELD_IMPORTANCE: Partial<Record<Field, number>> = {
  stack: 0.5,
  topFrames: 0.3,
  allocation: 0.5,
  free: 0.5,
  functions: 1,
  files: 1,
  directories: 0.7,
  lines: 0.5,
  functionSizes: 0.7,
  nameParts: 1,
  topics: 1,
  titleWords: 0.3,
  messages: 1,
  locks: 0.3,
  title: 0.1,
  blamed: 0.1,
  guiltyFile: 0.2,
  guiltyDirectory: 0.2,
  slabCache: 0.1,
  build: 0.1,
  period: 0.5,
};

type IndexEntry = { token: number; weight: number; importance: number };

/**
 * An inverted index over the rare tokens of bugs, which are known by number. The command line keeps it whole in
 * memory. The server keeps one row per token, and loads only the rows for the crash at hand.
 */
export class TokenIndex {
  constructor(
    readonly postings: Map<number, Posting> = new Map(),
    /** How many bugs the whole index holds. */
    public size = 0,
    private readonly rarity: Rarity = trainedRarity(),
  ) {}

  /** The tokens whose postings `add`, `shortlist` and `localRarity` need for this profile. */
  tokensFor(profile: Profile): number[] {
    return this.entries(profile).map(({ token }) => token);
  }

  add(bug: number, profile: Profile): void {
    this.size++;
    for (const { token, weight } of this.entries(profile)) {
      const posting = this.postings.get(token) ?? { count: 0, bugs: [], weights: [] };
      if (posting.count++ === 0) this.postings.set(token, posting);
      posting.bugs.push(bug);
      posting.weights.push(Math.ceil(weight * WEIGHT_SCALE));
      if (posting.bugs.length <= POSTING_LENGTH) continue;
      posting.bugs.shift();
      posting.weights.shift();
    }
  }

  /** Takes the profile that the bug was added with. */
  remove(bug: number, profile: Profile): void {
    this.size--;
    for (const { token } of this.entries(profile)) {
      const posting = this.postings.get(token);
      if (!posting) continue;
      posting.count--;
      const at = posting.bugs.indexOf(bug);
      if (at < 0) continue;
      posting.bugs.splice(at, 1);
      posting.weights.splice(at, 1);
    }
  }

  /** The bugs that share most rare tokens with the profile, best first. */
  shortlist(profile: Profile, size = SHORTLIST_SIZE): Shortlisted[] {
    const overlaps = new Map<number, number>();
    for (const { token, weight, importance } of this.entries(profile)) {
      const posting = this.postings.get(token);
      if (!posting) continue;
      const scale = (weight * importance) / WEIGHT_SCALE;
      posting.bugs.forEach((bug, at) => {
        overlaps.set(bug, (overlaps.get(bug) ?? 0) + scale * (posting.weights[at] as number));
      });
    }
    const least = Float64Array.from(overlaps.values()).sort().at(-size) ?? 0;
    const best: Shortlisted[] = [];
    for (const [bug, overlap] of overlaps) if (overlap >= least) best.push({ bug, overlap });
    return best.sort((a, b) => b.overlap - a.overlap || b.bug - a.bug).slice(0, size);
  }

  /** How rare each of the profile's terms is here. A frame that is new since training may be everywhere by now. */
  localRarity(profile: Profile): Float32Array {
    const indexed = new Set(this.tokensFor(profile));
    return Float32Array.from(tokensOf(profile), (token) => {
      const share = this.rarity.share(token);
      if (!indexed.has(token)) return -Math.log(share);
      const count = this.postings.get(token)?.count ?? 0;
      return -Math.log((count + share * PRIOR_REPORTS) / (this.size + PRIOR_REPORTS));
    });
  }

  private entries(profile: Profile): IndexEntry[] {
    const tokens = tokensOf(profile);
    const entries: IndexEntry[] = [];
    for (const [name, importance] of Object.entries(FIELD_IMPORTANCE)) {
      const field = FIELD[name as Field];
      for (let at = profile.starts[field] as number; at < (profile.starts[field + 1] as number); at++) {
        const token = tokens[at] as number;
        if (this.rarity.share(token) > MOST_COMMON_SHARE) continue;
        entries.push({ token, weight: profile.weights[at] as number, importance });
      }
    }
    return entries;
  }
}
