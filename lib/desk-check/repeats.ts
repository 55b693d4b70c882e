import { isMacroName } from "./c/tokens";
import { type CodeUnit, isName } from "./code-units";

/** Pairs of indexes, in order: a unit of the original and the unit of the copy that matches it. */
export type Repeat = { pairs: [number, number][]; tokens: number };

const SEED_UNITS = 3;
const MIN_UNITS = 6;
/** A function that is copied whole may have fewer, longer statements. */
const MIN_FUNCTION_UNITS = 4;
const MIN_RENAMED_UNITS = 9;
const MIN_TOKENS = 50;
/** The share of names that must be renamed the same way throughout. */
const MIN_CONSISTENCY = 0.85;
/** With this share of its tokens unchanged, even a function of register writes is a copy and not a second table. */
const VERBATIM = 0.92;
/** These two bound the work at each unit, which keeps the search linear. */
const MAX_CANDIDATES = 6;
const MAX_UNITS = 600;
/** Statements that may be skipped in the original and in the copy at one difference, smallest difference first. */
const SKIPS = [0, 1, 2, 3]
  .flatMap((original) => [0, 1, 2, 3].map((copy): [number, number] => [original, copy]))
  .sort((a, b) => Math.max(...a) - Math.max(...b) || a[0] + a[1] - b[0] - b[1]);

export function seedAt(units: CodeUnit[], index: number): string | null {
  const seed = units.slice(index, index + SEED_UNITS);
  if (seed.length < SEED_UNITS || seed[0]?.passage !== seed.at(-1)?.passage) return null;
  return seed.map(({ shape }) => shape).join();
}

class RepeatFinder {
  constructor(private readonly units: CodeUnit[]) {}

  private unit(index: number): CodeUnit {
    return this.units[index] as CodeUnit;
  }

  /** Walks from a matched pair in one direction, across small differences, for as long as `allowed` holds. */
  private extend(
    from: [number, number],
    step: 1 | -1,
    allowed: (original: number, copy: number) => boolean,
  ): [number, number][] {
    const [originalPassage, copyPassage] = from.map((index) => this.unit(index).passage);
    const matches = (original: number, copy: number): boolean =>
      allowed(original, copy) &&
      this.units[original]?.passage === originalPassage &&
      this.units[copy]?.passage === copyPassage &&
      this.unit(original).shape === this.unit(copy).shape;
    const pairs: [number, number][] = [];
    let [original, copy] = from;
    let skipped = 0;
    while (pairs.length < MAX_UNITS) {
      const skip = SKIPS.find(([inOriginal, inCopy]) => {
        const [a, b] = [original + step * (inOriginal + 1), copy + step * (inCopy + 1)];
        const size = Math.max(inOriginal, inCopy);
        if (skipped + size > 3 + pairs.length / 3 || !matches(a, b)) return false;
        // One short statement matches by chance, so a larger difference must be followed by two.
        return size <= 1 || matches(a + step, b + step);
      });
      if (!skip) break;
      skipped += Math.max(...skip);
      [original, copy] = [original + step * (skip[0] + 1), copy + step * (skip[1] + 1)];
      // A function that is a repeat by itself is reported by itself.
      if (step === 1 && this.unit(copy).role === "head" && pairs.length >= MIN_UNITS) break;
      pairs.push([original, copy]);
      if (step === -1 && this.unit(copy).role === "head") break;
    }
    return pairs;
  }

  grow(original: number, copy: number, earliestCopy: number): Repeat {
    const isHead = this.unit(copy).role === "head";
    const before = isHead
      ? []
      : this.extend([original, copy], -1, (_, b) => b >= earliestCopy && b > original + SEED_UNITS);
    const copyStart = before.at(-1)?.[1] ?? copy;
    const after = this.extend([original, copy], 1, (a) => a < copyStart);
    const pairs: [number, number][] = [...before.reverse(), [original, copy], ...after];
    return { pairs, tokens: pairs.reduce((sum, [, index]) => sum + this.unit(index).tokens.length, 0) };
  }

  /** A run of register writes, or of cases that each return a value, is a table written as statements. */
  private isLogic(copies: CodeUnit[]): boolean {
    const statements = copies.filter(({ role }) => role === "action" || role === "control");
    const decides = statements.some(({ role, tokens }) => role === "control" && tokens[0]?.text !== "switch");
    return new Set(statements.map(({ shape }) => shape)).size >= (decides ? 3 : 4);
  }

  /** In a copy each name becomes one other name. In code that only looks alike, names pair up at random. */
  private consistency({ pairs }: Repeat): number {
    const [forward, backward] = [new Map<string, string>(), new Map<string, string>()];
    let [names, conflicts] = [0, 0];
    for (const pair of pairs) {
      const [from = [], to = []] = pair.map((index) => this.unit(index).tokens.filter(isName));
      if (from.length !== to.length) continue;
      from.forEach(({ text: name }, index) => {
        const renamed = to[index]?.text ?? "";
        names++;
        if (
          name !== renamed &&
          ((forward.get(name) ?? renamed) !== renamed || (backward.get(renamed) ?? name) !== name)
        )
          conflicts++;
        if (!forward.has(name)) forward.set(name, renamed);
        if (!backward.has(renamed)) backward.set(renamed, name);
      });
    }
    return 1 - conflicts / Math.max(names, 1);
  }

  /** Two tables differ in their constants and values, so in a long function only those are compared. */
  private isVerbatim(repeat: Repeat): boolean {
    const { pairs, tokens } = repeat;
    const mayRename = pairs.length >= MIN_RENAMED_UNITS && this.consistency(repeat) >= MIN_CONSISTENCY;
    const unchanged = pairs.flatMap(([original, copy]) =>
      this.unit(copy).tokens.filter(
        (token, index) =>
          token.text === this.unit(original).tokens[index]?.text ||
          (mayRename && isName(token) && !isMacroName(token.text)),
      ),
    );
    return unchanged.length >= VERBATIM * tokens;
  }

  private isWholeFunction({ pairs }: Repeat): boolean {
    const [first = 0, last = 0] = [pairs[0]?.[1], pairs.at(-1)?.[1]];
    return this.unit(first).role === "head" && this.units[last + 1]?.routine !== this.unit(first).routine;
  }

  isClone(repeat: Repeat): boolean {
    const isWhole = this.isWholeFunction(repeat);
    if (repeat.pairs.length < (isWhole ? MIN_FUNCTION_UNITS : MIN_UNITS) || repeat.tokens < MIN_TOKENS) return false;
    if (isWhole && this.isVerbatim(repeat)) return true;
    const copies = repeat.pairs.map(([, copy]) => this.unit(copy));
    return copies.length >= MIN_UNITS && this.isLogic(copies) && this.consistency(repeat) >= MIN_CONSISTENCY;
  }
}

/** Each stretch that repeats an earlier one, found by three statements of the same shape and grown from there. */
export function findRepeats(units: CodeUnit[]): Repeat[] {
  const finder = new RepeatFinder(units);
  const seen = new Map<string, number[]>();
  const repeats: Repeat[] = [];
  let [reportedUpTo, searchFrom] = [0, 0];
  for (let index = 0; index < units.length; index++) {
    const seed = seedAt(units, index);
    if (seed === null) continue;
    const earlier = seen.get(seed) ?? [];
    if (index >= searchFrom) {
      const grown = earlier
        .filter((original) => original + SEED_UNITS <= index)
        .map((original) => finder.grow(original, index, reportedUpTo))
        .sort((a, b) => b.tokens - a.tokens);
      const clone = grown.find((repeat) => finder.isClone(repeat));
      if (clone) {
        repeats.push(clone);
        reportedUpTo = (clone.pairs.at(-1)?.[1] ?? index) + 1;
      }
      // A long match that is no clone would only be found again from each of its statements.
      searchFrom = clone ? reportedUpTo : index + Math.floor((grown[0]?.pairs.length ?? 0) / 8);
    }
    // The first places and the latest ones are the likeliest originals.
    if (earlier.length === MAX_CANDIDATES) earlier.splice(MAX_CANDIDATES / 2, 1);
    seen.set(seed, [...earlier, index]);
  }
  return repeats;
}
