import type { Frame } from "@/lib/crash/crash";
import { DAY_MS } from "@/lib/text/dates";
import { familyOf } from "./crash-family";
import { crashTermsOf, failedBeforeFuzzing, framesFromBlame, titleSequence } from "./crash-terms";
import { COUNTED_AS, FIELD, FIELDS } from "./fields";
import { proseTermsOf, troubleIn } from "./prose-terms";
import { type Rarities, type Rarity, trainedRarities } from "./rarity";
import { KINDS, type Kind, type Specimen, signalFrames } from "./specimen";
import { hashTerm, tokenOf } from "./token";

/** The parts of a profile that are not terms. NaN stands for unknown. */
export const FACTS = [
  "kind",
  "day",
  "release",
  "isNext",
  "buildNumber",
  "family",
  "sequence",
  "beforeFuzzing",
  "corrupted",
  "accessSize",
  "trouble",
] as const;
export type Facts = Record<(typeof FACTS)[number], number>;

/** A bug or a patch reduced to numbers: all that ranking needs, in a few kilobytes. */
export type Profile = {
  facts: Facts;
  /** Field n's terms run from `starts[n]` to `starts[n + 1]`. */
  starts: Int32Array;
  terms: Int32Array;
  /** Emphasis times rarity, scaled so that each field has length 1. */
  weights: Float32Array;
  /** The crash stack in order, from the blamed frame down. */
  path: Int32Array;
  pathWeights: Float32Array;
};

const TOKEN_FIELDS = FIELDS.map((field) => FIELD[COUNTED_AS[field] ?? field]);

export const PATH_FRAMES = 24;

/** How many mainline releases came before each major version, counting from 3.0. */
const RELEASES_BEFORE: Record<string, number> = { 3: 0, 4: 20, 5: 41, 6: 61 };

/** A kernel version as a count of releases, which tells roughly when a report with no date was made. */
export function releaseOf(version: string | null | undefined): number {
  const [, major, minor, candidate] = /^(\d+)\.(\d+)(?:\.\d+)?(?:-rc(\d+))?/.exec(version ?? "") ?? [];
  if (!major) return Number.NaN;
  const release = (RELEASES_BEFORE[major] ?? 61 + (Number(major) - 6) * 20) + Number(minor);
  // A cycle is nine weeks: two of merging under the old number, then a release candidate a week.
  return candidate ? release - 1 + (Number(candidate) + 1.5) / 9.5 : release + 0.1;
}

export function frameRarity(name: string, rarity: Rarity = trainedRarities().crash): number {
  return -Math.log(rarity.share(tokenOf(hashTerm(name), FIELD.functions)));
}

function pathOf(frames: Frame[], rarity: Rarity): Pick<Profile, "path" | "pathWeights"> {
  const names = [...new Set(framesFromBlame(frames).map((frame) => frame.function))].slice(0, PATH_FRAMES);
  return {
    path: Int32Array.from(names, hashTerm),
    pathWeights: Float32Array.from(names, (name, depth) => frameRarity(name, rarity) / (1 + depth / 4)),
  };
}

export function profileOf(specimen: Specimen, rarities: Rarities = trainedRarities()): Profile {
  const { kind, crash, title, date, context } = specimen;
  const bags = kind === "crash" ? crashTermsOf(specimen) : proseTermsOf(specimen);
  const starts = [0];
  const terms: number[] = [];
  const weights: number[] = [];
  FIELDS.forEach((field, number) => {
    let squares = 0;
    for (const [term, emphasis] of bags[field]) {
      const hash = hashTerm(term);
      const weight = emphasis * -Math.log(rarities[kind].share(tokenOf(hash, TOKEN_FIELDS[number] as number)));
      terms.push(hash);
      weights.push(weight);
      squares += weight * weight;
    }
    for (let at = starts[number] as number; at < terms.length; at++) {
      weights[at] = (weights[at] as number) / Math.sqrt(squares);
    }
    starts.push(terms.length);
  });
  return {
    facts: {
      kind: KINDS.indexOf(kind),
      day: date ? date.getTime() / DAY_MS : Number.NaN,
      release: releaseOf(crash?.kernelVersion),
      isNext: Number(/-(?:next|mm)/.test(crash?.kernelVersion ?? "")),
      buildNumber: Number(/\d\.\d+\.\d\S{0,80} #(\d{1,6})/.exec(context)?.[1]),
      family: familyOf(title),
      sequence: titleSequence(title),
      beforeFuzzing: Number(failedBeforeFuzzing(title)),
      corrupted: Number(crash?.corrupted ?? true),
      trouble: kind === "crash" ? Number.NaN : troubleIn(specimen),
      accessSize: crash?.access?.size ?? Number.NaN,
    },
    starts: Int32Array.from(starts),
    terms: new Int32Array(terms),
    weights: new Float32Array(weights),
    ...pathOf(signalFrames(crash, "crash"), rarities.crash),
  };
}

/** One token for each of `profile.terms`. */
export function tokensOf({ starts, terms }: Profile): Int32Array {
  const tokens = new Int32Array(terms.length);
  for (let field = 0; field < FIELDS.length; field++) {
    for (let at = starts[field] as number; at < (starts[field + 1] as number); at++) {
      tokens[at] = tokenOf(terms[at] as number, TOKEN_FIELDS[field] as number);
    }
  }
  return tokens;
}

export function kindOf({ facts }: Profile): Kind {
  return KINDS[facts.kind] as Kind;
}

export function termCount({ starts }: Profile, field: number): number {
  return (starts[field + 1] as number) - (starts[field] as number);
}
