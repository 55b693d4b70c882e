import { unique } from "@/lib/collections";
import { COUNTED_AS, FIELD, FIELDS, type Field } from "./fields";
import { PAIRINGS, pairingOf } from "./pairings";
import { kindOf, type Profile, tokensOf } from "./profile";
import { type Rarities, trainedRarities } from "./rarity";
import { KINDS, type Kind } from "./specimen";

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

/** A profile's term number `at`, which is rare enough to be indexed. */
type IndexEntry = { token: number; at: number; weight: number; field: Field };

/** For each term, the share of the training items that hold it: of the index's kind, and of the profile's own. */
type LookUp = { profile: Profile; entries: IndexEntry[]; shares: Float64Array; ownShares: Float64Array };

const NO_POSTING: Posting = { count: 0, bugs: [], weights: [] };

/**
 * An inverted index over the rare tokens of one kind of item. It calls them all bugs, and knows them by number. The
 * command line keeps it whole in memory. The server keeps one row per token, and loads only those that it needs.
 */
export class TokenIndex {
  /** Each bug's running total while a shortlist is drawn, and otherwise 0. */
  private overlaps = new Float64Array(0);
  /** A profile is looked up and then added, so its entries are wanted several times in a row. */
  private latest?: LookUp;

  readonly postings = new Map<number, Posting>();
  /** Those that some kind of query looks up here. */
  private readonly fields: Field[];

  constructor(
    readonly kind: Kind,
    /** How many bugs the whole index holds. */
    public size = 0,
    private readonly rarities: Rarities = trainedRarities(),
  ) {
    const wanted = KINDS.flatMap((other) => Object.keys(PAIRINGS[pairingOf(kind, other)].shortlist));
    this.fields = FIELDS.filter((field) => wanted.includes(COUNTED_AS[field] ?? field));
  }

  /** The tokens whose postings `add`, `shortlist` and `localRarity` need for this profile. */
  tokensFor(profile: Profile): number[] {
    return unique(this.entries(profile).map(({ token }) => token));
  }

  add(bug: number, profile: Profile): void {
    this.size++;
    for (const { token, weight, field } of this.entries(profile)) {
      if (COUNTED_AS[field]) continue;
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
    for (const { token, field } of this.entries(profile)) {
      const posting = this.postings.get(token);
      if (!posting || COUNTED_AS[field]) continue;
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
    const importances = PAIRINGS[pairingOf(kindOf(profile), this.kind)].shortlist;
    for (const { token, weight, field } of this.entries(profile)) {
      const importance = importances[field];
      if (!importance) continue;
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
    const { entries, ownShares, shares } = this.lookUp(profile);
    const local = shares.slice();
    for (const { token, at } of entries) {
      const { count } = this.postings.get(token) ?? NO_POSTING;
      local[at] = (count + (shares[at] as number) * PRIOR_REPORTS) / (this.size + PRIOR_REPORTS);
    }
    const rarities = new Float32Array(local.length);
    for (let at = 0; at < local.length; at++) {
      // A word that every commit message holds is not telling just because few crashes do.
      rarities[at] = -Math.log(Math.max(local[at] as number, ownShares === shares ? 0 : (ownShares[at] as number)));
    }
    return rarities;
  }

  private makeRoomFor(bug: number): void {
    const larger = new Float64Array(2 * bug + 1);
    larger.set(this.overlaps);
    this.overlaps = larger;
  }

  private entries(profile: Profile): IndexEntry[] {
    return this.lookUp(profile).entries;
  }

  private lookUp(profile: Profile): LookUp {
    if (this.latest?.profile === profile) return this.latest;
    const tokens = tokensOf(profile);
    const [own, theirs] = [this.rarities[kindOf(profile)], this.rarities[this.kind]];
    const shares = theirs.shares(tokens);
    const ownShares = own === theirs ? shares : own.shares(tokens);
    const entries: IndexEntry[] = [];
    for (const field of this.fields) {
      const end = profile.starts[FIELD[field] + 1] as number;
      for (let at = profile.starts[FIELD[field]] as number; at < end; at++) {
        if (Math.max(shares[at] as number, ownShares[at] as number) > MOST_COMMON_SHARE) continue;
        entries.push({ token: tokens[at] as number, at, weight: profile.weights[at] as number, field });
      }
    }
    this.latest = { profile, entries, shares, ownShares };
    return this.latest;
  }
}
