import type { DiffLine } from "@/lib/series/diff";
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

/** True for a line that the kernel held and the series removes. */
export function isRemoved({ place, transient }: SourceLine): boolean {
  return place.removed === true && !transient;
}

function readFragment(lines: SourceLine[], startsFile: boolean): Fragment {
  const tokenized = tokenize(lines, startsFile);
  return { ...tokenized, lines, statements: parseStatements(tokenized.code) };
}

function readFile({ path, whole, stretches }: FinalFile): CodeFile {
  return { path, whole, fragments: stretches.map((lines) => readFragment(lines, whole)) };
}

export function readRemovals({ patches }: GateInput, transient = new Set<DiffLine>()): Fragment[] {
  return patches.flatMap(({ index: patch, files }) =>
    files.flatMap(({ path: file, hunks }) =>
      hunks.flatMap(({ lines, context: heading, oldStart }) => {
        if (!isC(file) || !lines.some(({ kind }) => kind === "removed")) return [];
        const old = lines.flatMap((line): SourceLine[] => {
          const { kind, text, oldNumber, newNumber } = line;
          if (kind === "added") return [];
          const place = { patch, file, line: newNumber ?? oldNumber ?? 0 };
          if (kind === "context") return [{ text, added: false, heading, place }];
          return [{ text, added: false, heading, place: { ...place, removed: true }, transient: transient.has(line) }];
        });
        return [readFragment(old, oldStart <= 1)];
      }),
    ),
  );
}

export function readSeriesCode(input: GateInput): SeriesCode {
  const files = finalFiles(input).filter(({ path }) => isC(path));
  const removals = readRemovals(input, new Set(files.flatMap(({ transient }) => transient)));
  return { input, files: files.map(readFile), removals };
}
