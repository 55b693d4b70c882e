import type { CheckablePosting } from "@/lib/desk-check/input";
import type { Evidence } from "@/lib/desk-check/measurement";
import { isTestPath } from "@/lib/desk-check/tests";
import { type DiffLine, type FileDiff, type Hunk, parseDiff } from "@/lib/series/diff";
import type { Dice, Fault } from "./fault-kinds";
import { seededNumbers } from "./seeded-random";

export type Planted = { posting: CheckablePosting; pointsAtFault: (evidence: Evidence) => boolean };

/** The same seed plants the same faults. */
export function seededDice(seed: number): Dice {
  const next = seededNumbers(seed);
  const pick = <T>(choices: readonly T[]): T => choices[next() % choices.length] as T;
  const words = ["rx", "flow", "hdr", "slot", "map", "state", "len", "check", "build", "max"];
  return { pick, name: () => `${pick(words)}_${pick(words)}_${next().toString(36)}` };
}

function isProductC({ path, status }: FileDiff): boolean {
  return path.endsWith(".c") && status !== "deleted" && !isTestPath(path);
}

export function changesC({ patches }: CheckablePosting): boolean {
  return patches.some(({ files }) => files.some(isProductC));
}

/** The whole functions of 15 to 80 lines that a series adds. */
export function addedRoutines({ patches }: CheckablePosting): string[] {
  const hunks = patches.flatMap(({ files }) => files.filter(isProductC).flatMap((file) => file.hunks));
  const texts = hunks.map(({ lines }) => lines.map(({ kind, text }) => (kind === "added" ? text : "\0")).join("\n"));
  const routines = texts.flatMap((text) => text.match(/^\w[^;{}#\0]*\)\n\{\n(?:[\t\w].*\n|\n)+?\}$/gm) ?? []);
  return routines.filter((text) => text.split("\n").length >= 15 && text.split("\n").length <= 80);
}

function linesOf(kind: DiffLine["kind"], text: string): DiffLine[] {
  return text.split("\n").map((line) => ({ kind, text: line, oldNumber: null, newNumber: null }));
}

function appendHunk(file: FileDiff, lines: DiffLine[]): void {
  const last = file.hunks.at(-1);
  const oldStart = (last ? last.oldStart + last.oldCount : 0) + 5000;
  const around = linesOf("context", "");
  file.hunks.push({
    oldStart,
    oldCount: 0,
    newStart: 0,
    newCount: 0,
    context: "",
    lines: [...around, ...lines, ...around],
    damaged: false,
  });
}

/** Makes the headers and line numbers true again. */
function renumber(file: FileDiff): void {
  let shift = 0;
  for (const hunk of file.hunks) {
    const count = (left: DiffLine["kind"]): number => hunk.lines.filter(({ kind }) => kind !== left).length;
    Object.assign(hunk, {
      oldCount: count("added"),
      newCount: count("removed"),
      newStart: Math.max(hunk.oldStart, 1) + shift,
    });
    let [oldNumber, newNumber] = [hunk.oldStart, hunk.newStart];
    hunk.lines = hunk.lines.map((line) =>
      Object.assign(line, {
        oldNumber: line.kind === "added" ? null : oldNumber++,
        newNumber: line.kind === "removed" ? null : newNumber++,
      }),
    );
    shift += hunk.newCount - hunk.oldCount;
  }
}

function insertAfter(
  file: FileDiff,
  lines: DiffLine[],
  dice: Dice,
  fits: (hunk: Hunk, at: number) => boolean,
): boolean {
  const places = file.hunks.flatMap((hunk) =>
    hunk.lines.flatMap(({ kind }, at) => (kind !== "removed" && fits(hunk, at) ? [{ hunk, at }] : [])),
  );
  if (places.length === 0) return false;
  const { hunk, at } = dice.pick(places);
  hunk.lines.splice(at + 1, 0, ...lines);
  return true;
}

/** Plants into the last patch that changes some C file, so that no later patch's hunks go out of step. */
export function plant(original: CheckablePosting, fault: Fault, dice: Dice): Planted {
  const position = original.patches.findLastIndex(({ files }) => files.some(isProductC));
  const patch = structuredClone(original.patches[position] as CheckablePosting["patches"][number]);
  const file = dice.pick(patch.files.filter(isProductC));
  const [definitions = [], statements = []] = [fault.definitions, fault.statements].map((text) =>
    text ? linesOf("added", text) : [],
  );
  const endsFunction = ({ lines }: Hunk, at: number): boolean => lines[at]?.text === "}";
  const endsStatement = ({ lines }: Hunk, at: number): boolean =>
    /^\t[a-z][\w>.-]*(?: = |\().*;$/.test(lines[at]?.text ?? "");
  const addAtTopLevel = (lines: DiffLine[]): void => {
    if (insertAfter(file, lines, dice, endsFunction)) return;
    if (file.status === "added") file.hunks[0]?.lines.push(...lines);
    else appendHunk(file, lines);
  };
  if (statements.length > 0 && !insertAfter(file, statements, dice, endsStatement))
    addAtTopLevel([...linesOf("added", `int ${dice.name()}(void)\n{`), ...statements, ...linesOf("added", "}")]);
  if (definitions.length > 0) addAtTopLevel(definitions);
  renumber(file);

  const wholeFile = (sign: "+" | "-", path: string, text: string): FileDiff[] => {
    const lines = text.split("\n");
    const header =
      sign === "+"
        ? `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@`
        : `--- a/${path}\n+++ b/${path}\n@@ -9,${lines.length} +8,0 @@`;
    return parseDiff([header, ...lines.map((line) => sign + line)].join("\n"));
  };
  if (fault.removed) patch.files.push(...wholeFile("-", `lib/${dice.name()}.c`, fault.removed));
  if (fault.file) patch.files.push(...wholeFile("+", fault.file.path, fault.file.text));
  if (fault.message) patch.commitMessage = `${fault.message}\n\n${patch.commitMessage}`;

  const plantedLines = [...definitions, ...statements].map(({ newNumber }) => newNumber ?? 0);
  const pointsAtFault = ({ file: path, patch: index, line, endLine = line }: Evidence): boolean => {
    if (index !== patch.index) return false;
    if (fault.message) return line >= 3 && line < 3 + fault.message.split("\n").length;
    return fault.file
      ? path === fault.file.path
      : path === file.path && plantedLines.some((at) => at >= line && at <= endLine);
  };
  return { posting: { ...original, patches: original.patches.with(position, patch) }, pointsAtFault };
}
