import { stackContacts } from "@/lib/candidate/stack-contact";
import type { StackKind } from "@/lib/crash/crash";
import { countOf } from "@/lib/text/count";
import { DAY_MS } from "@/lib/text/dates";
import { crashTermsOf } from "./crash-terms";
import { type Bags, COUNTED_AS, FIELD, type Field } from "./fields";
import { proseTermsOf, troubleIn } from "./prose-terms";
import { trainedRarities } from "./rarity";
import { against, inFavour, listed, type Reason, reasonsFor } from "./reasons";
import type { Specimen } from "./specimen";
import { hashTerm, tokenOf } from "./token";

const CLOSE_DAYS = 60;
/** Held by fewer training bugs and patches than this, a name is worth mentioning. */
const RARE_SHARE = 0.01;
const STACK_NAMES: Record<StackKind, string> = {
  crash: "crash stack",
  free: "free stack",
  allocation: "allocation stack",
  origin: "stack that made the value",
  race: "racing stack",
  lock: "stack that took a lock",
  related: "report's other stacks",
};

function shareOf(term: string, field: Field): number {
  const token = tokenOf(hashTerm(term), FIELD[COUNTED_AS[field] ?? field]);
  return Math.max(trainedRarities().crash.share(token), trainedRarities().patch.share(token));
}

function shared(ours: Bags, theirs: Bags, field: Field, theirField = field): string[] {
  return [...ours[field].keys()].filter((term) => theirs[theirField].has(term));
}

function rareShared(ours: Bags, theirs: Bags, field: Field, theirField = field): string[] {
  return shared(ours, theirs, field, theirField).filter((term) => shareOf(term, field) < RARE_SHARE);
}

function saying(terms: string[], sentence: (list: string) => string): Reason[] {
  return terms.length > 0 ? [inFavour(sentence(listed(terms)))] : [];
}

function contactReasons({ files }: Specimen, { crash }: Specimen): Reason[] {
  const contacts = stackContacts(files, crash?.stacks ?? []);
  const inStacks = contacts.filter(({ level }) => level === "function");
  if (inStacks.length > 0) {
    return inStacks.map(({ kind, names }) => inFavour(`it changes ${listed(names)}, in the ${STACK_NAMES[kind]}`));
  }
  if (files.length === 0 || contacts.length === 0) return [];
  const near = contacts.find(({ level }) => level === "file");
  return near
    ? [inFavour(`it changes ${listed(near.names)}, which the ${STACK_NAMES[near.kind]} runs through`)]
    : [against("it changes no file of the report's stacks")];
}

function crashReasons(prose: Specimen, crash: Specimen): Reason[] {
  const [ours, theirs] = [proseTermsOf(prose), crashTermsOf(crash)];
  const quoted = rareShared(ours, theirs, "stack");
  return [
    ...contactReasons(prose, crash),
    ...saying(quoted, (list) => `it quotes a stack with ${list}`),
    ...saying(
      quoted.length ? [] : rareShared(ours, theirs, "named", "functions"),
      (list) => `it names ${list}, from the report`,
    ),
    ...saying(prose.kind === "words" ? shared(ours, theirs, "files") : [], (list) => `it names ${list}`),
    ...(shared(ours, theirs, "symptoms").length > 0 ? [inFavour("it speaks of this kind of crash")] : []),
    ...saying(rareShared(ours, theirs, "summary", "nameParts"), (list) => `its title says ${list}`),
    ...(prose.kind === "patch" && prose.context && troubleIn(prose) === 0
      ? [against("it does not read like a fix")]
      : []),
  ];
}

function patchReasons(ours: Bags, theirs: Bags): Reason[] {
  const [edits, functions] = [shared(ours, theirs, "edits"), shared(ours, theirs, "changed")];
  const files = shared(ours, theirs, "files");
  const isSamePlace = shared(ours, theirs, "hunkLines").length > 1;
  return [
    ...saying(functions, (list) => `both change ${list}`),
    ...saying(functions.length ? [] : files, (list) => `both change ${list}`),
    ...(edits.length > 0 ? [inFavour(`${countOf(edits.length, "changed line")} in common`)] : []),
    ...(isSamePlace && edits.length === 0 ? [inFavour("their hunks overlap")] : []),
    ...(files.length === 0 ? [against("they change different files")] : []),
  ];
}

function proseReasons(a: Specimen, b: Specimen): Reason[] {
  const [ours, theirs] = [proseTermsOf(a), proseTermsOf(b)];
  const fixes = shared(ours, theirs, "fixes");
  const blameOthers = fixes.length === 0 && ours.fixes.size > 0 && theirs.fixes.size > 0;
  return [
    ...saying(fixes, (list) => `the same Fixes: commit, ${list}`),
    ...(a.kind === "patch" && b.kind === "patch"
      ? patchReasons(ours, theirs)
      : [
          ...saying(
            shared(ours, theirs, "changed", "functions"),
            (list) => `it changes ${list}, which the report names`,
          ),
          ...saying(shared(ours, theirs, "files"), (list) => `both are about ${list}`),
        ]),
    ...saying(rareShared(ours, theirs, "stack"), (list) => `both quote a stack with ${list}`),
    ...saying(rareShared(ours, theirs, "named"), (list) => `both name ${list}`),
    ...saying(fixes.length ? [] : shared(ours, theirs, "commits"), (list) => `both cite commit ${list}`),
    ...saying(rareShared(ours, theirs, "summary"), (list) => `both titles say ${list}`),
    ...(blameOthers ? [against("their Fixes: tags name different commits")] : []),
  ];
}

function timeReasons(first: Specimen, second: Specimen): Reason[] {
  if (!first.date || !second.date) return [];
  const days = Math.round((+first.date - +second.date) / DAY_MS);
  const span = days === 0 ? "under a day" : countOf(Math.abs(days), "day");
  const isFix = first.kind === "patch" && second.kind !== "patch";
  const text = isFix ? `posted ${span} ${days < 0 ? "before" : "after"} the bug was first seen` : `${span} apart`;
  return [{ supports: Math.abs(days) <= CLOSE_DAYS, text }];
}

const ORDER = { patch: 0, words: 1, crash: 2 };

/** As `reasonsFor`, for any two kinds. "It" is the patch, else the description. */
export function reasonsBetween(a: Specimen, b: Specimen): Reason[] {
  const [first, second] = ORDER[a.kind] <= ORDER[b.kind] ? [a, b] : [b, a];
  if (first.kind === "crash") return reasonsFor(a, b);
  const reasons = second.kind === "crash" ? crashReasons(first, second) : proseReasons(first, second);
  return [...reasons, ...timeReasons(first, second)].sort((one, other) => +other.supports - +one.supports);
}
