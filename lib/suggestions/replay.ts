import type { Query } from "./overlap";
import { kindOf, type Profile } from "./profile";
import type { Candidate } from "./rank";
import { type Rarities, trainedRarities } from "./rarity";
import type { Kind } from "./specimen";
import { TokenIndex } from "./token-index";

/** The items seen so far, in memory, numbered from 0 in order of arrival. */
export class Replay {
  private readonly profiles: Profile[] = [];
  private readonly indexes: Record<Kind, TokenIndex>;

  constructor(rarities: Rarities = trainedRarities()) {
    const indexOf = (kind: Kind): TokenIndex => new TokenIndex(kind, 0, rarities);
    this.indexes = { crash: indexOf("crash"), words: indexOf("words"), patch: indexOf("patch") };
  }

  /** What `rank` needs for a new item: the shortlist of earlier ones of a kind, and any that the caller proposes. */
  lookUp(profile: Profile, kind: Kind, proposed: number[] = []): { query: Query; candidates: Candidate[] } {
    const index = this.indexes[kind];
    const bugs = new Set([...index.shortlist(profile).map(({ bug }) => bug), ...proposed]);
    return {
      query: { profile, rarity: index.localRarity(profile) },
      candidates: [...bugs].map((bug) => ({
        bug,
        profile: this.profiles[bug] as Profile,
        proposed: proposed.includes(bug),
      })),
    };
  }

  add(profile: Profile): void {
    this.indexes[kindOf(profile)].add(this.profiles.length, profile);
    this.profiles.push(profile);
  }
}
