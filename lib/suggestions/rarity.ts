import committed from "./rarity.model.json";
import type { Kind } from "./specimen";

/**
 * How many unrelated training bugs hold each common token. With it a desk that holds ten bugs already knows that
 * `do_syscall_64` is plumbing. `tokens` maps a count to its tokens, sorted and stored as differences.
 */
export type RarityModel = { reports: number; tokens: Record<string, number[]> };

/** Rarer tokens are left out, or the training groups' own frames would look more common than a new bug's do. */
const LEAST_LISTED = 6;
const UNLISTED_COUNT = 2;

export class Rarity {
  private readonly counts = new Map<number, number>();
  private readonly reports: number;

  constructor(model: RarityModel) {
    this.reports = model.reports;
    for (const [count, steps] of Object.entries(model.tokens)) {
      let token = 0;
      for (const step of steps) {
        token += step;
        this.counts.set(token, Number(count));
      }
    }
  }

  /** The share of reports that hold the token. */
  share(token: number): number {
    return (this.counts.get(token) ?? UNLISTED_COUNT) / (this.reports + 1);
  }

  shares(tokens: Int32Array): Float64Array {
    const shares = new Float64Array(tokens.length);
    for (let at = 0; at < tokens.length; at++) shares[at] = this.share(tokens[at] as number);
    return shares;
  }
}

/** Give one set for each root cause, so that a frame of one bug with many reports does not pass for plumbing. */
export function fitRarity(reports: Set<number>[]): RarityModel {
  const counts = new Map<number, number>();
  for (const tokens of reports) for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  const tokens: Record<string, number[]> = {};
  const last = new Map<number, number>();
  for (const [token, count] of [...counts].sort(([a], [b]) => a - b)) {
    if (count < LEAST_LISTED) continue;
    tokens[count] ??= [];
    tokens[count].push(token - (last.get(count) ?? 0));
    last.set(count, token);
  }
  return { reports: reports.length, tokens };
}

/** What is common in crashes is not what is common in prose. */
export type Rarities = Record<Kind, Rarity>;

export function raritiesOf(models: Record<"crash" | "prose", RarityModel>): Rarities {
  const prose = new Rarity(models.prose);
  return { crash: new Rarity(models.crash), words: prose, patch: prose };
}

let loaded: Rarities | undefined;

export function trainedRarities(): Rarities {
  loaded ??= raritiesOf(committed);
  return loaded;
}
