import { countOf } from "@/lib/text/count";
import type { GatePatch } from "./input";
import { COMMIT_MESSAGE, type Evidence, type Measurement } from "./measurement";
import { type MessageClaim, readClaims } from "./message-claims";
import type { SeriesCode } from "./series-code";
import { findStaleComments } from "./stale-comments";

type Side = "added" | "removed" | "context";

const MAX_PARTS = 10;

/** Names as prose may write them: in any case, without their prefix, with underscores for hyphens. */
class NameIndex {
  private readonly words = new Set<string>();
  private readonly pieces = new Map<boolean, Set<string>>();

  add(text: string): void {
    for (const word of text.toLowerCase().match(/\w+(?:-\w+)*/g) ?? []) this.words.add(word);
  }

  has(name: string): boolean {
    const wanted = name.toLowerCase().replace(/^config_|^_+|\(\)$/g, "");
    if (this.words.has(wanted)) return true;
    // A function or a long constant is written out to its end; other names may stand for a family.
    const toEnd = name.endsWith("()") || /^(?:[A-Z\d]+_){3}/.test(name);
    const pieces = this.pieces.get(toEnd) ?? new Set([...this.words].flatMap((word) => piecesOf(word, toEnd)));
    this.pieces.set(toEnd, pieces);
    // Tracepoints, system calls and attributes get their names by token pasting.
    const stem = wanted.replace(/^(?:trace|sys|dev_attr)_|_(?:show|store)$/, "");
    return [wanted, wanted.replace(/s$/, ""), stem].some((form) => pieces.has(form));
  }
}

function piecesOf(word: string, toEnd: boolean): string[] {
  const parts = word.split(/[_-]/).slice(-MAX_PARTS);
  if (toEnd) return [...word.split("-"), ...parts.map((_, from) => parts.slice(from).join("_"))];
  return parts.flatMap((_, from) =>
    parts.slice(from).map((_, length) => parts.slice(from, from + length + 1).join("_")),
  );
}

function indexSides(patches: GatePatch[], commentLines: Map<string, string[]>): Record<Side, NameIndex> {
  const sides = { added: new NameIndex(), removed: new NameIndex(), context: new NameIndex() };
  for (const { index, files } of patches) {
    for (const { path, oldPath, newPath, status, hunks } of files) {
      sides.context.add(path);
      if (status !== "modified") {
        sides.added.add(newPath ?? "");
        sides.removed.add(oldPath ?? "");
      }
      for (const { context, lines } of hunks) {
        sides.context.add(context);
        for (const { kind, text, newNumber } of lines) {
          const comments = (kind === "added" && commentLines.get(`${index}:${path}:${newNumber}`)) || [];
          sides[kind].add(comments.reduce((code, comment) => code.replace(comment, " "), text));
          for (const comment of comments) sides.context.add(comment);
        }
      }
    }
  }
  return sides;
}

/** Added comments by place: naming a constant in a comment does not add it. */
function addedComments({ files }: SeriesCode): Map<string, string[]> {
  const byPlace = new Map<string, string[]>();
  for (const { text, line } of files.flatMap(({ fragments }) => fragments.flatMap(({ comments }) => comments))) {
    const key = `${line.place.patch}:${line.place.file}:${line.place.line}`;
    if (line.added) byPlace.set(key, [...(byPlace.get(key) ?? []).slice(0, 10), text]);
  }
  return byPlace;
}

function contradiction({ action, name, modifies }: MessageClaim, sides: Record<Side, NameIndex>): string | null {
  const side = action === "adds" || action === "renames to" ? "added" : "removed";
  if (sides[side].has(name)) return null;
  if (modifies && Object.values(sides).some((index) => index.has(name))) return null;
  const said = action === "renames to" ? `renames something to ${name}` : `${action} ${name}`;
  return `The message says that the patch ${said}, but no ${side} code has that name.`;
}

function findFalseClaims(code: SeriesCode): Evidence[] {
  const { patches, complete } = code.input;
  const comments = addedComments(code);
  let wholeSeries: Record<Side, NameIndex> | undefined;
  return patches.flatMap((patch) => {
    const claims = readClaims(patch.message).filter(({ ofSeries }) => complete || !ofSeries);
    const isCutOff = patch.files.some(({ hunks }) => hunks.some(({ damaged }) => damaged));
    if (claims.length === 0 || isCutOff || patch.files.length === 0) return [];
    const own = indexSides([patch], comments);
    const reported = new Set<string>();
    return claims.flatMap((claim) => {
      if (claim.ofSeries) wholeSeries ??= indexSides(patches, comments);
      const message = contradiction(claim, (claim.ofSeries && wholeSeries) || own);
      const name = claim.name.replace("()", "");
      if (!message || reported.has(name)) return [];
      reported.add(name);
      return [{ patch: patch.index, file: COMMIT_MESSAGE, line: claim.line, message }];
    });
  });
}

export function measureMessageDiff(code: SeriesCode): Measurement {
  const evidence = [...findFalseClaims(code), ...findStaleComments(code)];
  const summary =
    evidence.length > 0
      ? `${countOf(evidence.length, "place")} where the words and the diff disagree.`
      : "No disagreement found between the words and the diff.";
  return { summary, metrics: { messageMismatches: evidence.length }, evidence };
}
