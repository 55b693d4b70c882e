export type DiffLine = {
  kind: "context" | "added" | "removed";
  /** Without the leading space, plus or minus. */
  text: string;
  oldNumber: number | null;
  newNumber: number | null;
  /** "\ No newline at end of file" followed it. */
  noNewline?: true;
};

export type Hunk = {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
  /** What follows the second "@@": usually the enclosing function's first line. */
  context: string;
  lines: DiffLine[];
  /** It holds fewer lines than its header says, as when a mailer wrapped or cut it. git would refuse it. */
  damaged: boolean;
};

export type FileDiff = {
  /** The new path, or the old one of a deleted file. Paths have no "a/" or "b/". */
  path: string;
  oldPath: string | null;
  newPath: string | null;
  status: "added" | "deleted" | "modified" | "renamed" | "copied";
  binary: boolean;
  hunks: Hunk[];
  insertions: number;
  deletions: number;
};

/** The diff within a longer text: its files, and the lines from `start` up to but not including `end`. */
export type LocatedDiff = { files: FileDiff[]; start: number; end: number };

export const DIFF_SIGNS = { context: " ", added: "+", removed: "-" } as const;

const HUNK_HEADER = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@ ?(.*)/s;
const GIT_HEADER =
  /^(?:index|(?:old|new|deleted file|new file) mode|(?:dis)?similarity index|(?:rename|copy) (?:from|to)) /;
const BINARY_DATA = /^(?:(?:literal|delta) \d+|[A-Za-z][!-~]{5,}|)$/;

/** git quotes unusual names, with their bytes in octal. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const escaped = name
    .slice(1, -1)
    .replaceAll("%", "%25")
    .replace(/\\([0-3][0-7]{2})/g, (_, octal: string) => `%${Number.parseInt(octal, 8).toString(16).padStart(2, "0")}`);
  try {
    return decodeURIComponent(escaped.replace(/\\(["\\])/g, "$1")).replaceAll("\0", "");
  } catch {
    return name.slice(1, -1);
  }
}

function markerPath(line: string): string | null {
  const path = unquote((line.slice(4).split("\t")[0] ?? "").replace(/ +\d{4}-\d\d-\d\d \d\d:.*/, "").trim());
  return path === "/dev/null" ? null : path;
}

function gitPaths(line: string): [string, string] {
  const names = line.slice("diff --git ".length).trimEnd();
  const second = names.search(/ "?b\//);
  const split = second >= 0 ? second : names.indexOf(" ", (names.length - 1) >> 1);
  return [unquote(names.slice(0, split)), unquote(names.slice(split + 1))];
}

/** As `patch -p1` would, unless the diff was made without prefixes. */
function withoutPrefixes(oldPath: string | null, newPath: string | null): [string | null, string | null] {
  const top = (path: string | null): string | undefined => path?.split("/")[0];
  const prefixed = oldPath && newPath ? top(oldPath) !== top(newPath) : /^[ab]\//.test(oldPath ?? newPath ?? "");
  const strip = (path: string | null): string | null => (prefixed && path ? path.slice(path.indexOf("/") + 1) : path);
  return [strip(oldPath), strip(newPath)];
}

class DiffReader {
  position = 0;

  constructor(private readonly lines: string[]) {}

  private line(ahead = 0): string {
    return this.lines[this.position + ahead] ?? "";
  }

  private atMarkers(): boolean {
    return this.line().startsWith("--- ") && this.line(1).startsWith("+++ ") && HUNK_HEADER.test(this.line(2));
  }

  atFile(): boolean {
    if (!this.line().startsWith("diff --git ")) return this.atMarkers();
    // A long first line may have been wrapped.
    return [this.line(1), this.line(2)].some((next) => GIT_HEADER.test(next) || next.startsWith("--- "));
  }

  atHunk(): boolean {
    return this.line().startsWith("@@ -") && HUNK_HEADER.test(this.line());
  }

  readFile(): FileDiff {
    let paths: [string | null, string | null] = [null, null];
    let status: FileDiff["status"] = "modified";
    const moved: string[] = [];
    if (this.line().startsWith("diff --git ")) {
      paths = gitPaths(this.line());
      this.position += GIT_HEADER.test(this.line(1)) || this.line(1).startsWith("--- ") ? 1 : 2;
      for (; GIT_HEADER.test(this.line()); this.position++) {
        const move = /^(rename|copy) (?:from|to) (.*)/.exec(this.line());
        if (move) moved.push(unquote(move[2] ?? ""));
        if (move) status = move[1] === "copy" ? "copied" : "renamed";
        if (this.line().startsWith("new file")) status = "added";
        if (this.line().startsWith("deleted file")) status = "deleted";
      }
    }
    if (this.line().startsWith("--- ") && this.line(1).startsWith("+++ ")) {
      paths = [markerPath(this.line()), markerPath(this.line(1))];
      this.position += 2;
    }
    const [from, to] = moved.length === 2 ? moved : withoutPrefixes(...paths);
    if (!from) status = "added";
    else if (!to) status = "deleted";
    const oldPath = status === "added" ? null : (from ?? null);
    const newPath = status === "deleted" ? null : (to ?? null);
    const binary = this.skipBinary();
    return { path: newPath ?? oldPath ?? "", oldPath, newPath, status, binary, hunks: [], insertions: 0, deletions: 0 };
  }

  private skipBinary(): boolean {
    const hasData = this.line() === "GIT binary patch";
    if (!hasData && !this.line().startsWith("Binary files ")) return false;
    this.position++;
    while (hasData && this.position < this.lines.length && BINARY_DATA.test(this.line())) this.position++;
    return true;
  }

  /** The header's counts decide where a hunk ends, since a signature's "-- " looks like a removed line. */
  readHunk(): Hunk {
    const [, oldStart = "", oldCount = "1", newStart = "", newCount = "1", context = ""] =
      HUNK_HEADER.exec(this.line()) ?? [];
    const counts = { oldStart: +oldStart, oldCount: +oldCount, newStart: +newStart, newCount: +newCount };
    const [oldEnd, newEnd] = [counts.oldStart + counts.oldCount, counts.newStart + counts.newCount];
    let [oldNumber, newNumber] = [counts.oldStart, counts.newStart];
    const lines: DiffLine[] = [];
    for (this.position++; this.position < this.lines.length; this.position++) {
      const line = this.line();
      const last = lines.at(-1);
      const [oldLeft, newLeft] = [oldNumber < oldEnd, newNumber < newEnd];
      if (line.startsWith("\\ ") && last) last.noNewline = true;
      else if (this.atMarkers() || (line === "-- " && /^\d+\.\d+\.\d/.test(this.line(1)))) break;
      else if (line[0] === "+" && newLeft) {
        lines.push({ kind: "added", text: line.slice(1), oldNumber: null, newNumber: newNumber++ });
      } else if (line[0] === "-" && oldLeft) {
        lines.push({ kind: "removed", text: line.slice(1), oldNumber: oldNumber++, newNumber: null });
      } else if (/^(?:$|[ \t\u00a0])/.test(line) && oldLeft && newLeft) {
        // Mailers and editors drop a context line's leading space, or make it a no-break space.
        const text = line[0] === "\t" ? line : line.slice(1);
        lines.push({ kind: "context", text, oldNumber: oldNumber++, newNumber: newNumber++ });
      } else break;
    }
    return { ...counts, context: context.trim(), lines, damaged: oldNumber < oldEnd || newNumber < newEnd };
  }
}

export function locateDiff(lines: string[]): LocatedDiff {
  const reader = new DiffReader(lines);
  const found: LocatedDiff = { files: [], start: lines.length, end: lines.length };
  while (reader.position < lines.length) {
    const file = found.files.at(-1);
    if (reader.atFile()) {
      found.start = Math.min(found.start, reader.position);
      found.files.push(reader.readFile());
    } else if (file && reader.atHunk()) {
      const hunk = reader.readHunk();
      file.hunks.push(hunk);
      file.insertions += hunk.lines.filter(({ kind }) => kind === "added").length;
      file.deletions += hunk.lines.filter(({ kind }) => kind === "removed").length;
    } else {
      reader.position++;
      continue;
    }
    found.end = reader.position;
  }
  return found;
}

/** Reads a git or plain unified diff, skipping any text around it. Never throws: text without a diff gives []. */
export function hunkHeading({ oldStart, oldCount, newStart, newCount, context }: Hunk): string {
  return `@@ -${oldStart},${oldCount} +${newStart},${newCount} @@ ${context}`;
}

export function parseDiff(text: string): FileDiff[] {
  return locateDiff(text.replace(/\r?\n$/, "").split(/\r?\n/)).files;
}
