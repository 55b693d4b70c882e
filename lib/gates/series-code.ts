import { parseStatements, type Statement } from "./c/statements";
import { type TokenizedC, tokenize } from "./c/tokens";
import { type FinalFile, finalFiles, isC, type SourceLine } from "./final-files";
import type { GateInput } from "./input";

/** A stretch of C with nothing unseen in it. */
export type Fragment = TokenizedC & { lines: SourceLine[]; statements: Statement[] };

export type CodeFile = { path: string; whole: boolean; fragments: Fragment[] };

/** A series read once, for all gates. */
export type SeriesCode = {
  input: GateInput;
  /** C files as the series leaves them. */
  files: CodeFile[];
  /** The old side of each hunk of C that removes something. Removed lines have `place.removed`. */
  removals: Fragment[];
};

function readFragment(lines: SourceLine[], startsFile: boolean): Fragment {
  const tokenized = tokenize(lines, startsFile);
  return { ...tokenized, lines, statements: parseStatements(tokenized.code) };
}

function readFile({ path, whole, stretches }: FinalFile): CodeFile {
  return { path, whole, fragments: stretches.map((lines) => readFragment(lines, whole)) };
}

export function readRemovals({ patches }: GateInput): Fragment[] {
  return patches.flatMap(({ index: patch, files }) =>
    files.flatMap(({ path: file, hunks }) =>
      hunks.flatMap(({ lines, context: heading, oldStart }) => {
        if (!isC(file) || !lines.some(({ kind }) => kind === "removed")) return [];
        const old = lines.flatMap(({ kind, text, oldNumber, newNumber }): SourceLine[] => {
          if (kind === "added") return [];
          const place = { patch, file, line: newNumber ?? oldNumber ?? 0 };
          return [{ text, added: false, heading, place: kind === "removed" ? { ...place, removed: true } : place }];
        });
        return [readFragment(old, oldStart <= 1)];
      }),
    ),
  );
}

export function readSeriesCode(input: GateInput): SeriesCode {
  const files = finalFiles(input).filter(({ path }) => isC(path));
  return { input, files: files.map(readFile), removals: readRemovals(input) };
}
