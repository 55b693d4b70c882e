import { countOf } from "@/lib/text/count";
import { codePointOf, HIDDEN_CHARACTER, isDirectionControl } from "@/lib/text/hidden-characters";
import type { GateInput } from "./input";
import { COMMIT_MESSAGE, type Measurement, type Place } from "./measurement";

const CHARACTERS_NAMED = 4;

function linesWritten({ patches }: GateInput): (Place & { text: string })[] {
  return patches.flatMap(({ index: patch, message, files }) => [
    ...message.split("\n").map((text, at) => ({ patch, file: COMMIT_MESSAGE, line: at + 1, text })),
    ...files.flatMap(({ path: file, status, hunks }) => [
      ...(status === "modified" || status === "deleted" ? [] : [{ patch, file, line: 1, text: file }]),
      ...hunks
        .flatMap(({ lines }) => lines.filter(({ kind }) => kind === "added"))
        .map(({ newNumber, text }) => ({ patch, file, line: newNumber ?? 1, text })),
    ]),
  ]);
}

/** Code that a reviewer reads one way and the compiler another, as in CVE-2021-42574. Any kind of file counts. */
export function measureHiddenText(input: GateInput): Measurement {
  const found = linesWritten(input).flatMap(({ text, ...place }) => {
    const characters = [...new Set(text.match(HIDDEN_CHARACTER))];
    if (characters.length === 0) return [];
    const reorders = characters.some(isDirectionControl);
    const names = characters.slice(0, CHARACTERS_NAMED).map(codePointOf).join(", ");
    const effect = reorders ? "so it may be shown in another order than it is read" : "which cannot be seen";
    return {
      reordersCode: reorders && place.file !== COMMIT_MESSAGE,
      ...place,
      message: `It holds ${names}, ${effect}.`,
    };
  });
  return {
    summary: found.length > 0 ? `${countOf(found.length, "line")} with hidden characters.` : "No hidden characters.",
    metrics: { hiddenLines: found.length, reorderedLines: found.filter(({ reordersCode }) => reordersCode).length },
    evidence: found.map(({ reordersCode: _, ...evidence }) => evidence),
  };
}
