import { FIELD, type Profile, tokensOf } from "./profile";
import { type Rarity, trainedRarity } from "./rarity";
import type { Field } from "./terms";

/** The newest bugs that hold a token, oldest first, and how many hold it in all. */
export type Posting = { count: number; bugs: number[]; weights: number[] };

export type Shortlisted = { bug: number; overlap: number };

const SHORTLIST_SIZE = 100;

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
  values: 0.4,
  headline: 0.05,
  title: 0.1,
  blamed: 0.1,
  guiltyFile: 0.2,
  guiltyDirectory: 0.2,
  slabCache: 0.1,
  build: 0.1,
  period: 0.8,
};

/** A profile's term number `at`, which `share` of the training reports hold. */
type IndexEntry = { token: number; at: number; share: number; weight: number; importance: number };

const NO_POSTING: Posting = { count: 0, bugs: [], weights: [] };

/**
 * An inverted index over the rare tokens of bugs, which are known by number. The command line keeps it whole in
 * memory. The server keeps one row per token, and loads only the rows for the crash at hand.
 */
export class TokenIndex {
  /** Each bug's running total while a shortlist is drawn, and otherwise 0. */
  private overlaps = new Float64Array(0);
  /** A profile is looked up and then added, so its entries are wanted several times in a row. */
  private latest?: { profile: Profile; entries: IndexEntry[] };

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
    const found: number[] = [];
    for (const { token, weight, importance } of this.entries(profile)) {
      const { bugs, weights } = this.postings.get(token) ?? NO_POSTING;
      const scale = (weight * importance) / WEIGHT_SCALE;
      for (let at = 0; at < bugs.length; at++) {
        const bug = bugs[at] as number;
        if (bug >= this.overlaps.length) this.makeRoomFor(bug);
        const before = this.overlaps[bug] as number;
        if (before === 0) found.push(bug);
        this.overlaps[bug] = before + scale * (weights[at] as number);
      }
    }
    const { overlaps } = this;
    const least = new Float64Array(found.map((bug) => overlaps[bug] as number)).sort().at(-size) ?? 0;
    const best: Shortlisted[] = [];
    for (const bug of found) {
      if ((overlaps[bug] as number) >= least) best.push({ bug, overlap: overlaps[bug] as number });
      overlaps[bug] = 0;
    }
    return best.sort((a, b) => b.overlap - a.overlap || b.bug - a.bug).slice(0, size);
  }

  /** How rare each of the profile's terms is here. A frame that is new since training may be everywhere by now. */
  localRarity(profile: Profile): Float32Array {
    const rarities = new Float32Array(profile.terms.length);
    tokensOf(profile).forEach((token, at) => {
      rarities[at] = -Math.log(this.rarity.share(token));
    });
    for (const { token, at, share } of this.entries(profile)) {
      const { count } = this.postings.get(token) ?? NO_POSTING;
      rarities[at] = -Math.log((count + share * PRIOR_REPORTS) / (this.size + PRIOR_REPORTS));
    }
    return rarities;
  }

  private makeRoomFor(bug: number): void {
    const larger = new Float64Array(2 * bug + 1);
    larger.set(this.overlaps);
    this.overlaps = larger;
  }

  private entries(profile: Profile): IndexEntry[] {
    if (this.latest?.profile === profile) return this.latest.entries;
    const tokens = tokensOf(profile);
    const entries: IndexEntry[] = [];
    for (const [name, importance] of Object.entries(FIELD_IMPORTANCE)) {
      const field = FIELD[name as Field];
      for (let at = profile.starts[field] as number; at < (profile.starts[field + 1] as number); at++) {
        const token = tokens[at] as number;
        const share = this.rarity.share(token);
        if (share <= MOST_COMMON_SHARE)
          entries.push({ token, at, share, weight: profile.weights[at] as number, importance });
      }
    }
    this.latest = { profile, entries };
    return entries;
  }
}
