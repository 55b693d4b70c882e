import type { Query } from "./overlap";
import type { Profile } from "./profile";
import type { Candidate } from "./rank";
import { TokenIndex } from "./token-index";

/** Bugs seen so far, in memory, numbered from 0 in order of arrival. */
export class Replay {
  private readonly profiles: Profile[] = [];

  constructor(private readonly index = new TokenIndex()) {}

  /** What `rank` needs for a new bug: the index's shortlist of earlier bugs, and any that the caller proposes. */
  lookUp(profile: Profile, proposed: number[] = []): { query: Query; candidates: Candidate[] } {
    const bugs = new Set([...this.index.shortlist(profile).map(({ bug }) => bug), ...proposed]);
    return {
      query: { profile, rarity: this.index.localRarity(profile) },
      candidates: [...bugs].map((bug) => ({
        bug,
        profile: this.profiles[bug] as Profile,
        proposed: proposed.includes(bug),
      })),
    };
  }

  add(profile: Profile): void {
    this.index.add(this.profiles.length, profile);
    this.profiles.push(profile);
  }
}
