import { MEMORY_FAMILIES } from "./crash-family";
import { FIELD, type Field } from "./fields";
import { kindOf, type Profile, termCount } from "./profile";
import type { Kind } from "./specimen";

/** One field on both sides, or the first side's field against the second's. */
export type FieldPair = Field | [first: Field, second: Field];

/** What is compared between two sorts of thing. Each pairing has its own trees. */
export type Pairing = {
  /** How much each of the query's fields counts when the index draws a shortlist. */
  shortlist: Partial<Record<Field, number>>;
  /** Measured in full. Their mean cosine is the `blend`, a rough likeness. */
  blended: FieldPair[];
  /** Measured in full. */
  bags: FieldPair[];
  /** Measured by their cosine alone. */
  slight: FieldPair[];
  /** Fields of one term, measured by its rarity when it is shared. */
  singles: Field[];
  facts: Record<string, (first: Profile, second: Profile, isSwapped: boolean) => number>;
  /** Whether standing out from the other candidates counts. */
  isContest: boolean;
};

const bothWays = (...pairs: [Field, Field][]): FieldPair[] =>
  pairs.flatMap(([one, other]): FieldPair[] => [
    [one, other],
    [other, one],
  ]);

const releasesApart = (a: Profile, b: Profile): number => Math.abs(a.facts.release - b.facts.release);

function ofEach(name: string, measure: (profile: Profile) => number): Pairing["facts"] {
  return { [`${name}.first`]: (first) => measure(first), [`${name}.second`]: (_, second) => measure(second) };
}

const crashes: Pairing = {
  shortlist: {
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
  },
  blended: ["stack", "topFrames", "functions", "files", "directories", "nameParts", "topics", "messages"],
  bags: ["allocation", "free", "object", "otherStacks", "lines", "functionSizes", "nameStems", "pathParts", "values"],
  // Where one crashes is often where the other allocates or frees.
  slight: [
    "places",
    "titleWords",
    "locks",
    "areas",
    ...bothWays(
      ["stack", "allocation"],
      ["stack", "free"],
      ["stack", "otherStacks"],
      ["object", "functions"],
      ["topFrames", "functions"],
      ["blamed", "functions"],
      ["guiltyFile", "files"],
      ["guiltyDirectory", "directories"],
      ["topics", "nameParts"],
      ["topics", "messages"],
    ),
  ],
  singles: ["title", "headline", "type", "blamed", "guiltyFile", "guiltyDirectory", "slabCache", "entryPoint", "build"],
  facts: {
    daysApart: (a, b) => Math.abs(a.facts.day - b.facts.day),
    secondIsLater: (a, b) => +(b.facts.day - a.facts.day > 1),
    releasesApart,
    buildsApart: (a, b) => (releasesApart(a, b) < 1 ? Math.abs(a.facts.buildNumber - b.facts.buildNumber) : Number.NaN),
    // What crashes in linux-next reaches mainline a release later.
    nextIsOlder: (a, b) => (a.facts.isNext - b.facts.isNext) * Math.sign(b.facts.release - a.facts.release),
    inNext: (a, b) => a.facts.isNext + b.facts.isNext,
    ...ofEach("family", ({ facts }) => facts.family),
    ...ofEach("sequence", ({ facts }) => facts.sequence),
    ...ofEach("frames", ({ path }) => path.length),
    ...ofEach("blamedRarity", ({ pathWeights }) => pathWeights[0] ?? Number.NaN),
    sameFamily: (a, b) => +(a.facts.family === b.facts.family),
    memoryFamilies: (a, b) => +(a.facts.family < MEMORY_FAMILIES) + +(b.facts.family < MEMORY_FAMILIES),
    sequencesApart: (a, b) => Math.abs(a.facts.sequence - b.facts.sequence),
    beforeFuzzing: (a, b) => a.facts.beforeFuzzing + b.facts.beforeFuzzing,
    corrupted: (a, b) => a.facts.corrupted + b.facts.corrupted,
    accessSizesDiffer: (a, b) => Math.sign(Math.abs(a.facts.accessSize - b.facts.accessSize)),
  },
  isContest: true,
};

/** The prose is the first side and the crash the second, whichever of them is new. */
const proseAndCrash: Pairing = {
  shortlist: {
    functions: 1.5,
    named: 0.7,
    changed: 0.7,
    stack: 0.3,
    files: 1,
    directories: 0.5,
    pathParts: 0.7,
    places: 0.5,
    functionSizes: 0.5,
    nameParts: 1.5,
    nameStems: 1,
    topics: 1,
    titleWords: 0.5,
    messages: 1,
    period: 0.8,
  },
  blended: ["functions", "files", "pathParts", "nameParts", "nameStems", "topics", "messages", "titleWords"],
  bags: [
    ["named", "functions"],
    ["changed", "functions"],
    ["touched", "functions"],
    ["summary", "nameParts"],
    ["nameParts", "topics"],
    "directories",
    "places",
    "functionSizes",
  ],
  slight: [
    "stack",
    "topFrames",
    "lines",
    "areas",
    "values",
    "symptoms",
    ["named", "blamed"],
    ["named", "topFrames"],
    ["named", "stack"],
    ["named", "object"],
    ["named", "messages"],
    ["changed", "topFrames"],
    ["changed", "stack"],
    ["changed", "allocation"],
    ["changed", "free"],
    ["changed", "otherStacks"],
    ["touched", "topFrames"],
    ["touched", "messages"],
    ["nearby", "functions"],
    ["nearby", "topFrames"],
    ["functions", "titleWords"],
    ["messages", "titleWords"],
    ["files", "guiltyFile"],
    ["directories", "guiltyDirectory"],
    ["scope", "pathParts"],
    ["scope", "topics"],
    ["scope", "nameParts"],
    ["scope", "messages"],
    ["summary", "topics"],
    ["nameParts", "pathParts"],
    ["nameParts", "messages"],
    ["pathParts", "messages"],
  ],
  singles: ["type", "blamed", "build"],
  facts: {
    daysAfterCrash: (prose, crash) => prose.facts.day - crash.facts.day,
    crashIsQuery: (_, __, isSwapped) => +isSwapped,
    isPatch: (prose) => +(kindOf(prose) === "patch"),
    trouble: (prose) => prose.facts.trouble,
    blamesCommit: (prose) => +(termCount(prose, FIELD.fixes) > 0),
    changedFunctions: (prose) => termCount(prose, FIELD.changed),
    edits: (prose) => termCount(prose, FIELD.edits),
    names: (prose) => termCount(prose, FIELD.named),
    quotedFrames: (prose) => termCount(prose, FIELD.functionSizes),
    family: (_, crash) => crash.facts.family,
    sequence: (_, crash) => crash.facts.sequence,
    frames: (_, crash) => crash.path.length,
  },
  isContest: true,
};

/** No symptoms here: all labelled rivals fix crashes, and the trees would learn that nothing else has rivals. */
const prose: Pairing = {
  shortlist: {
    functions: 1.5,
    changed: 1,
    files: 1,
    directories: 0.3,
    pathParts: 0.3,
    places: 0.5,
    nameParts: 1.5,
    nameStems: 0.7,
    topics: 0.7,
    messages: 1,
    fixes: 0.5,

    period: 0.4,
  },
  blended: ["functions", "files", "nameParts", "topics", "messages", "changed", "hunkLines", "summary"],
  bags: ["named", "touched", "edits", "phrases"],
  slight: [
    "stack",
    "topFrames",
    "functionSizes",
    "directories",
    "pathParts",
    "lines",
    "places",
    "nameStems",
    "titleWords",
    "scope",
    "nearby",
    "commits",
    ...bothWays(["named", "changed"], ["named", "touched"], ["summary", "nameParts"]),
  ],
  singles: ["blamed", "fixes"],
  facts: {
    daysApart: (a, b) => Math.abs(a.facts.day - b.facts.day),
    patches: (a, b) => +(kindOf(a) === "patch") + +(kindOf(b) === "patch"),
  },
  // A patch's own earlier versions would always win.
  isContest: false,
};

export const PAIRINGS = { crashes, proseAndCrash, prose };
export type PairingName = keyof typeof PAIRINGS;

export function pairingOf(one: Kind, other: Kind): PairingName {
  return one === "crash" && other === "crash"
    ? "crashes"
    : one === "crash" || other === "crash"
      ? "proseAndCrash"
      : "prose";
}
