import { plainFunctionName } from "@/lib/candidate/function-heading";
import { changesIn } from "@/lib/candidate/stack-contact";
import { squeezed } from "@/lib/fates/changed-lines";
import type { FileDiff } from "@/lib/series/diff";
import { fixedCommits, readTrailers } from "@/lib/series/trailers";
import { addFile, addNameParts, addPeriods, addPlace, partsOf, pathPartsOf, workFieldsOf } from "./code-terms";
import { familiesSaidIn } from "./crash-family";
import { addCrashTerms, MACHINE_STATE } from "./crash-terms";
import { add, type Bags, emptyBags } from "./fields";
import type { Specimen } from "./specimen";

const NAME = /(?<!\w)([A-Za-z_]\w{1,60})(?!\w)(\()?/g;
const SOURCE_PATH = /(?<![\w/.-])((?:[\w-]+\/){1,8}[\w-]+\.(?:[chS]|rs))\b(?::(\d{1,6}))?/g;
const CITED_COMMIT = /\b([\da-f]{7})[\da-f]{1,33} \(["“]|\bcommit ([\da-f]{7})/gi;
const SCOPE = /^(?:[^\s:]{1,40}(?:, ?[^\s:]{1,40})* ?: +)+/;
const C_KEYWORD = /^(?:if|for|while|switch|return|sizeof)$/;
const TROUBLE =
  /\b(?:fix|bug|crash|oops|panic|race|racy|leak|fail|wrong|invalid|incorrect|missing|prevent|avoid|reject|validat|warn|trigger|overflow|null|corrupt|deadlock|after.free|uninit|out.of.bound|broken|regress)/g;
const HASH_CHARACTERS = 7;

/** The names of functions, types and members: those with an underscore, and those that are called. */
function codeNamesIn(text: string): string[] {
  return [...text.matchAll(NAME)].flatMap(([, name = "", call]) =>
    (call || name.includes("_")) && !C_KEYWORD.test(name) ? [plainFunctionName(name)] : [],
  );
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/(?<![a-z\d])(?![\da-f]{7})[a-z\d]*?[a-z][a-z\d]{1,24}/g) ?? [];
}

/** Prose says "mounting" and "sockets" where code says "mount" and "socket". */
function stemOf(word: string): string {
  return word.length > 4 ? word.replace(/(?:ing|ed|(?<!s)s)$/, "") : word;
}

function addName(bags: Bags, field: "named" | "changed" | "touched", name: string, emphasis: number): void {
  add(bags[field], name, emphasis);
  add(bags.functions, name, emphasis);
  addNameParts(bags, name, emphasis);
}

function addTitle(bags: Bags, title: string): void {
  const scope = SCOPE.exec(title)?.[0] ?? "";
  for (const word of wordsIn(scope)) for (const bag of [bags.scope, bags.pathParts]) add(bag, word);
  for (const word of wordsIn(title.slice(scope.length))) add(bags.summary, stemOf(word));
  for (const word of wordsIn(title)) for (const bag of [bags.topics, bags.nameParts]) add(bag, word);
  for (const [, word] of title.matchAll(NAME)) add(bags.titleWords, word);
  for (const name of codeNamesIn(title)) addName(bags, "named", name, 1);
}

function addChanges(bags: Bags, files: FileDiff[]): void {
  for (const { path } of files) addFile(bags, path, 1);
  for (const change of changesIn(files)) {
    if (change.function) addName(bags, "changed", change.function, 1);
    add(bags.topics, partsOf(change.function ?? "")[0], 0.7);
    addPlace(bags, change.path, change.line, 1);
  }
  for (const part of pathPartsOf(files[0]?.path ?? "")) add(bags.topics, part, 0.7);
}

function addDiffLines(bags: Bags, files: FileDiff[]): void {
  for (const { path, hunks } of files) {
    for (const { kind, text, oldNumber } of hunks.flatMap(({ lines }) => lines)) {
      const code = squeezed(text.slice(0, 200));
      if (oldNumber) add(bags.lines, `${path}:${oldNumber}`, 0.7);
      if (code.length < 4) continue;
      if (kind !== "context") add(bags.edits, `${kind} ${code}`);
      if (kind !== "added") add(bags.hunkLines, `${path} ${code}`, kind === "removed" ? 1 : 0.6);
      for (const name of codeNamesIn(text.slice(0, 200))) {
        if (kind === "context") add(bags.nearby, name);
        else addName(bags, "touched", name, 0.5);
      }
    }
  }
}

function addSentences(bags: Bags, sentences: string): void {
  for (const name of codeNamesIn(sentences)) addName(bags, "named", name, 0.7);
  for (const [, path = "", line] of sentences.matchAll(SOURCE_PATH)) {
    addFile(bags, path, 0.6);
    if (line) addPlace(bags, path, Number(line), 0.7);
  }
  const words = wordsIn(sentences);
  words.forEach((word, at) => {
    add(bags.nameParts, stemOf(word), 0.5);
    if (bags.nameParts.has(word) || word.length < 7) add(bags.nameParts, word, 0.5);
    if (at > 0) add(bags.phrases, `${words[at - 1]} ${word}`);
  });
}

/** How much it speaks of something being wrong, as a feature or a cleanup does not. The title counts for most. */
export function troubleIn({ title, context }: Specimen): number {
  const count = (text: string): number => new Set(text.toLowerCase().match(TROUBLE)).size;
  return 3 * count(title) + count(context);
}

/** The terms of a description or a patch. A crash that it quotes counts as that crash would. */
export function proseTermsOf(specimen: Specimen): Bags {
  const { title, context, files, date } = specimen;
  const bags = emptyBags();
  const sentences = context
    .split("\n")
    .filter((line) => !MACHINE_STATE.test(line.slice(0, 300)))
    .join("\n");
  addTitle(bags, title);
  addChanges(bags, files);
  addCrashTerms(bags, specimen);
  addSentences(bags, `${title}\n${sentences}`);
  addDiffLines(bags, files);
  for (const { hash } of fixedCommits(readTrailers(context))) add(bags.fixes, hash.slice(0, HASH_CHARACTERS));
  for (const [, cited, named] of context.matchAll(CITED_COMMIT)) add(bags.commits, (cited ?? named)?.toLowerCase());
  for (const family of familiesSaidIn(sentences)) add(bags.symptoms, String(family), 0.6);
  for (const family of familiesSaidIn(title)) add(bags.symptoms, String(family));
  addPeriods(bags.period, date, [...workFieldsOf([...bags.files.keys()][0]), ...[...bags.scope.keys()].slice(0, 3)]);
  return bags;
}
