import { countOf } from "@/lib/text/count";
import { type CodeUnit, UnitReader } from "./code-units";
import type { SourceLine } from "./final-files";
import type { GateInput } from "./input";
import type { ClonePair, CodeCopy, Evidence, Measurement } from "./measurement";
import { findRepeats, type Repeat, seedAt } from "./repeats";
import { type Fragment, isRemoved, type SeriesCode } from "./series-code";
import { isTestPath } from "./tests";

type Clone = { original: CodeUnit[]; copy: CodeUnit[]; lines: number; family: { copies: number } };

/** Under this many repeated lines a share says little: one small pair of functions can be half of a patch. */
const MIN_LINES_FOR_SHARE = 60;
/** Shorter repeats are idioms, such as taking a lock around a call; many copies of them are no sign. */
const MIN_ROUTINE_LINES = 12;
/** The same lines in this many files that were there before are one edit carried through the tree. */
const SWEEP_FILES = 3;
const MAX_PAIRS_KEPT = 40;
const MAX_LINES_KEPT = 200;

/** Each removed statement excuses one added statement of the same shape, so a move with renaming is a move too. */
function movedUnits(added: CodeUnit[], removed: CodeUnit[]): Set<CodeUnit> {
  const available = new Map<string | null, number>();
  for (const index of removed.keys()) {
    const seed = seedAt(removed, index);
    if (seed) available.set(seed, (available.get(seed) ?? 0) + 1);
  }
  const moved = new Set<CodeUnit>();
  for (let index = 0; index < added.length && available.size > 0; index++) {
    const seed = seedAt(added, index);
    const left = available.get(seed) ?? 0;
    if (left === 0) continue;
    available.set(seed, left - 1);
    for (const unit of added.slice(index, index + 3)) moved.add(unit);
  }
  return moved;
}

function addedLines(units: CodeUnit[]): number {
  const lines = new Set<SourceLine>();
  for (const { tokens } of units) for (const { line } of tokens) if (line.added) lines.add(line);
  return lines.size;
}

/** A copy of a copy belongs to the first routine's family. */
function intoFamilies(repeats: Repeat[], units: CodeUnit[], moved: Set<CodeUnit>): Clone[] {
  const familyOf = new Map<CodeUnit | undefined, Clone["family"]>();
  return repeats.flatMap(({ pairs }) => {
    const [original = [], copy = []] = [0, 1].map((side) => pairs.flatMap((pair) => units[pair[side] ?? -1] ?? []));
    if (copy.filter((unit) => moved.has(unit)).length > copy.length / 2) return [];
    const lines = addedLines(copy);
    if (lines < MIN_ROUTINE_LINES) return [{ original, copy, lines, family: { copies: 2 } }];
    const family = familyOf.get(original[original.length >> 1]) ?? { copies: 1 };
    family.copies++;
    for (const unit of [...original, ...copy]) familyOf.set(unit, family);
    return [{ original, copy, lines, family }];
  });
}

function withoutSweeps(clones: Clone[], { patches }: GateInput): Clone[] {
  const diffs = patches.flatMap(({ files }) => files);
  const created = new Set(diffs.flatMap(({ path, status }) => (status === "added" ? path : [])));
  const fileOf = (units: CodeUnit[]): string => units[0]?.tokens[0]?.line.place.file ?? "";
  const across = clones.filter(
    ({ original, copy }) =>
      fileOf(original) !== fileOf(copy) && !created.has(fileOf(original)) && !created.has(fileOf(copy)),
  );
  // Copies are one edit when they share code, directly or through another copy.
  const editOf = new Map<CodeUnit | undefined, Set<string>>();
  const edits = across.map(({ original, copy }) => {
    const files = original.map((unit) => editOf.get(unit)).find(Boolean) ?? new Set<string>();
    for (const unit of [...original, ...copy]) editOf.set(unit, files);
    return files.add(fileOf(original)).add(fileOf(copy));
  });
  const swept = new Set(across.filter((_, index) => (edits[index]?.size ?? 0) >= SWEEP_FILES));
  return clones.filter((clone) => !swept.has(clone));
}

const lineIndexes = new WeakMap<Fragment, Map<SourceLine | undefined, number>>();

function linesOf(units: CodeUnit[]): SourceLine[] {
  const { fragment, tokens } = units[0] as CodeUnit;
  const indexes = lineIndexes.get(fragment) ?? new Map(fragment.lines.map((line, index) => [line, index]));
  lineIndexes.set(fragment, indexes);
  let end = (indexes.get(units.at(-1)?.tokens.at(-1)?.line) ?? 0) + 1;
  while (/^\s*}\s*$/.test(fragment.lines[end]?.text ?? "")) end++;
  return fragment.lines.slice(indexes.get(tokens[0]?.line), end);
}

function copyOf(units: CodeUnit[]): CodeCopy {
  const lines = linesOf(units);
  return {
    ...(lines[0] as SourceLine).place,
    routine: units[0]?.routine ?? null,
    lines: lines.slice(0, MAX_LINES_KEPT).map(({ text, place }) => ({ number: place.line, text: text.slice(0, 300) })),
  };
}

function evidenceFor({ original, copy }: ClonePair, { lines, family, copy: units }: Clone): Evidence {
  const within = (routine: string | null, word: string): string => (routine ? ` ${word} ${routine}()` : "");
  const from = original.file === copy.file && original.patch === copy.patch ? "line " : `${original.file}:`;
  const source = `those from ${from}${original.line}${within(original.routine, "in")}`;
  const others = family.copies > 2 ? `; the series has ${family.copies} copies` : "";
  const samePatch = linesOf(units).filter(({ place }) => place.patch === copy.patch);
  return {
    patch: copy.patch,
    file: copy.file,
    line: copy.line,
    endLine: samePatch.at(-1)?.place.line,
    message: `${countOf(lines, "line")}${within(copy.routine, "of")} repeat ${source}${others}.`,
  };
}

export function measureClones({ input, files, removals }: SeriesCode): Measurement {
  const reader = new UnitReader();
  const units = reader.read(
    files.flatMap(({ fragments }) => fragments),
    ({ line }) => line.added,
  );
  const removed = reader.read(removals, ({ line }) => isRemoved(line));
  const clones = withoutSweeps(intoFamilies(findRepeats(units), units, movedUnits(units, removed)), input);

  // Test cases repeat their set-up by design, so their copies are shown but cannot return a series.
  const isProduct = ({ tokens }: CodeUnit): boolean => !isTestPath(tokens[0]?.line.place.file ?? "");
  const inProduct = clones.filter(({ copy }) => copy.some(isProduct));
  const total = (list: Clone[]): number => list.reduce((sum, { lines }) => sum + lines, 0);
  const percent = Math.round((100 * total(inProduct)) / Math.max(addedLines(units.filter(isProduct)), 1));
  const metrics = {
    cloneLines: total(clones),
    clonePercent: total(inProduct) >= MIN_LINES_FOR_SHARE ? percent : undefined,
    cloneCopies: inProduct.reduce((most, { family }) => Math.max(most, family.copies), 0),
  };
  const found = clones
    .sort((a, b) => b.lines - a.lines)
    .map((clone) => ({ clone, pair: { original: copyOf(clone.original), copy: copyOf(clone.copy) } }));
  const where = countOf(clones.length, "place");
  const share = percent > 0 ? `: ${percent}% of the code outside tests` : "";
  return {
    summary:
      clones.length > 0
        ? `${countOf(metrics.cloneLines, "added line")} repeat other added code, in ${where}${share}.`
        : "No repeated code found.",
    metrics,
    evidence: found.map(({ pair, clone }) => evidenceFor(pair, clone)),
    clones: found.slice(0, MAX_PAIRS_KEPT).map(({ pair }) => pair),
  };
}
