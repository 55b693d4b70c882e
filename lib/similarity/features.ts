import { MEMORY_FAMILIES } from "./crash-family";
import { alignPaths, Overlap, type Query } from "./overlap";
import { FIELD, type Profile, termCount } from "./profile";
import { FIELDS, type Field } from "./terms";

/** One row of `FEATURE_NAMES.length` values for each candidate. NaN means that a side lacks what is compared. */
export type FeatureRows = Float32Array;

const FIRST_SINGLE_TERM_FIELD = FIELD.title;
const BAG_FIELDS = FIELDS.slice(0, FIRST_SINGLE_TERM_FIELD);
const SINGLE_FIELDS = FIELDS.slice(FIRST_SINGLE_TERM_FIELD, FIELD.period);

/** One report's field against the other's: where one crashes is often where the other allocates or frees. */
const CROSSINGS: [Field, Field][] = [
  ["stack", "allocation"],
  ["stack", "free"],
  ["stack", "otherStacks"],
  ["topFrames", "functions"],
  ["blamed", "functions"],
  ["guiltyFile", "files"],
  ["guiltyDirectory", "directories"],
  ["topics", "nameParts"],
];

/** Each field against itself, then each crossing both ways. */
const FIELD_PAIRS: [number, number][] = [
  ...[...BAG_FIELDS, ...SINGLE_FIELDS].map((field): [number, number] => [FIELD[field], FIELD[field]]),
  ...CROSSINGS.flatMap(([one, other]): [number, number][] => [
    [FIELD[one], FIELD[other]],
    [FIELD[other], FIELD[one]],
  ]),
];

const PAIR_FEATURES = [
  ...BAG_FIELDS.flatMap((field) => [`${field}.cosine`, `${field}.covered`, `${field}.rarest`]),
  ...SINGLE_FIELDS.map((field) => `${field}.same`),
  ...CROSSINGS.flatMap(([a, b]) => [`${a}~${b}.most`, `${a}~${b}.least`]),
  "alignment",
  "alignment.firstDepth",
  "daysApart",
  "candidateIsLater",
  "releasesApart",
  ...["family", "sequence", "frames", "blamedRarity"].flatMap((name) => [`${name}.query`, `${name}.candidate`]),
  "family.same",
  "family.bothMemory",
  "sequence.apart",
  "beforeFuzzing",
  "corrupted",
  "accessSize.same",
  "blend",
  "blend.timed",
];

/** These also appear as their distance from the best candidate's: standing out matters as much as being alike. */
const COMPARED = [
  ...BAG_FIELDS.map((field) => `${field}.cosine`),
  "functions.rarest",
  "files.rarest",
  "alignment",
  "blend",
  "blend.timed",
].map((name) => PAIR_FEATURES.indexOf(name));

export const FEATURE_NAMES = [
  ...PAIR_FEATURES,
  ...COMPARED.map((column) => `${PAIR_FEATURES[column]}.lead`),
  "blend.rank",
  "blend.timed.rank",
  "superseded",
  "shortlistSize",
];

const BLENDED = ["stack", "topFrames", "functions", "files", "directories", "nameParts", "topics", "messages"].map(
  (field) => PAIR_FEATURES.indexOf(`${field}.cosine`),
);
const DAYS_PER_RELEASE = 65;

/** Writes the columns that compare terms, and returns where the next one goes. */
function writeOverlap({ cosine, rarity, rarest }: Overlap, totals: number[], rows: FeatureRows, start: number): number {
  let at = start;
  let pair = 0;
  for (; pair < BAG_FIELDS.length; pair++) {
    rows[at++] = cosine[pair] as number;
    rows[at++] = (rarity[pair] as number) / (totals[pair] as number);
    rows[at++] = rarest[pair] as number;
  }
  for (; pair < BAG_FIELDS.length + SINGLE_FIELDS.length; pair++) rows[at++] = rarest[pair] as number;
  for (; pair < FIELD_PAIRS.length; pair += 2) {
    const forward = Number.isNaN(cosine[pair]) ? -1 : (cosine[pair] as number);
    const backward = Number.isNaN(cosine[pair + 1]) ? -1 : (cosine[pair + 1] as number);
    rows[at++] = Math.max(forward, backward);
    rows[at++] = Math.min(forward, backward);
  }
  return at;
}

/** Writes the rest of a pair's columns, from `from`, into the row that begins at `start`. */
function writeFacts(a: Profile, b: Profile, rows: FeatureRows, start: number, from: number): void {
  let at = from;
  const { share, depth } = alignPaths(a, b);
  rows[at++] = share;
  rows[at++] = depth;

  const x = a.facts;
  const y = b.facts;
  const daysApart = Math.abs(x.day - y.day);
  const releasesApart = Math.abs(x.release - y.release);
  rows[at++] = daysApart;
  rows[at++] = +(y.day - x.day > 1);
  rows[at++] = releasesApart;
  rows[at++] = x.family;
  rows[at++] = y.family;
  rows[at++] = x.sequence;
  rows[at++] = y.sequence;
  rows[at++] = a.path.length;
  rows[at++] = b.path.length;
  rows[at++] = a.pathWeights[0] ?? Number.NaN;
  rows[at++] = b.pathWeights[0] ?? Number.NaN;
  rows[at++] = +(x.family === y.family);
  rows[at++] = +(x.family < MEMORY_FAMILIES) + +(y.family < MEMORY_FAMILIES);
  rows[at++] = Math.abs(x.sequence - y.sequence);
  rows[at++] = x.beforeFuzzing + y.beforeFuzzing;
  rows[at++] = x.corrupted + y.corrupted;
  rows[at++] = Math.sign(Math.abs(x.accessSize - y.accessSize));

  let blend = 0;
  for (const column of BLENDED) blend += (rows[start + column] || 0) / BLENDED.length;
  const roughDays = Number.isNaN(daysApart) ? releasesApart * DAYS_PER_RELEASE : daysApart;
  rows[at++] = blend;
  rows[at++] = blend / Math.sqrt(1 + (Number.isNaN(roughDays) ? 365 : roughDays) / 30);
}

function writeLeads(rows: FeatureRows, count: number): void {
  const width = FEATURE_NAMES.length;
  COMPARED.forEach((column, number) => {
    let best = 0;
    let second = 0;
    for (let row = 0; row < count; row++) {
      const value = rows[row * width + column] as number;
      if (value > second) second = Math.min(value, best);
      if (value > best) best = value;
    }
    for (let row = 0; row < count; row++) {
      const value = rows[row * width + column] as number;
      rows[row * width + PAIR_FEATURES.length + number] = value - (value === best ? second : best);
    }
  });
  for (const name of ["blend", "blend.timed"]) {
    const [column, target] = [FEATURE_NAMES.indexOf(name), FEATURE_NAMES.indexOf(`${name}.rank`)];
    const ascending = new Float32Array(count).map((_, row) => rows[row * width + column] as number).sort();
    for (let row = 0; row < count; row++) {
      rows[row * width + target] = count - 1 - ascending.lastIndexOf(rows[row * width + column] as number);
    }
  }
}

/** syzbot opens "title (2)" only once "title" is closed, so a candidate with a successor is probably long fixed. */
function writeCompany(rows: FeatureRows, candidates: Profile[]): void {
  const titleOf = ({ terms, starts }: Profile): number | undefined => terms[starts[FIELD.title] as number];
  const latest = new Map<number | undefined, number>();
  for (const candidate of candidates) {
    latest.set(titleOf(candidate), Math.max(latest.get(titleOf(candidate)) ?? 0, candidate.facts.sequence));
  }
  const column = FEATURE_NAMES.indexOf("superseded");
  candidates.forEach((candidate, row) => {
    const at = row * FEATURE_NAMES.length + column;
    rows[at] = (latest.get(titleOf(candidate)) as number) - candidate.facts.sequence;
    rows[at + 1] = candidates.length;
  });
}

export function featuresOf(query: Query, candidates: Profile[]): FeatureRows {
  const { profile, rarity } = query;
  const totals = BAG_FIELDS.map((_, field) => {
    const start = profile.starts[field] as number;
    return rarity.subarray(start, start + termCount(profile, field)).reduce((sum, value) => sum + value * value, 0);
  });
  const overlap = new Overlap(query, FIELD_PAIRS);
  const rows = new Float32Array(candidates.length * FEATURE_NAMES.length);
  candidates.forEach((candidate, row) => {
    const start = row * FEATURE_NAMES.length;
    overlap.measure(candidate);
    writeFacts(profile, candidate, rows, start, writeOverlap(overlap, totals, rows, start));
  });
  writeLeads(rows, candidates.length);
  writeCompany(rows, candidates);
  return rows;
}
