/** The ways in which two crashes, descriptions or patches can be alike. Each is a bag of terms. */
export const FIELDS = [
  "stack",
  "topFrames",
  "allocation",
  "free",
  "object",
  "otherStacks",
  "functions",
  "files",
  "directories",
  "pathParts",
  "lines",
  "places",
  "functionSizes",
  "nameParts",
  "nameStems",
  "topics",
  "titleWords",
  "messages",
  "locks",
  "values",
  "areas",
  "symptoms",
  "title",
  "headline",
  "type",
  "blamed",
  "guiltyFile",
  "guiltyDirectory",
  "slabCache",
  "entryPoint",
  "build",
  "period",
  // Only what people write has the rest.
  "scope",
  "summary",
  "named",
  "phrases",
  "fixes",
  "commits",
  "changed",
  "touched",
  "nearby",
  "edits",
  "hunkLines",
] as const;

export type Field = (typeof FIELDS)[number];

export const FIELD = Object.fromEntries(FIELDS.map((field, number) => [field, number])) as Record<Field, number>;

/** These fields are counted and looked up as another, so that a function that a patch changes meets a crash's frame. */
export const COUNTED_AS: Partial<Record<Field, Field>> = {
  named: "functions",
  changed: "functions",
  touched: "functions",
  nearby: "functions",
  scope: "pathParts",
  summary: "nameParts",
};

/** Each term with its emphasis, from 0 to 1. */
export type Bag = Map<string, number>;
export type Bags = Record<Field, Bag>;

const MAX_TERMS_PER_FIELD = 160;

export function emptyBags(): Bags {
  return Object.fromEntries(FIELDS.map((field) => [field, new Map()])) as Bags;
}

/** A full bag takes no new term, so add what matters most first. */
export function add(bag: Bag, term: string | null | undefined, emphasis = 1): void {
  if (!term) return;
  const known = bag.get(term);
  if (known === undefined ? bag.size < MAX_TERMS_PER_FIELD : emphasis > known) bag.set(term, emphasis);
}
