import { patternProblem } from "./maintainers-match";

export type Section = {
  title: string;
  status: string | null;
  maintainers: string[];
  reviewers: string[];
  lists: string[];
  filePatterns: string[];
  excludedFiles: string[];
  namePatterns: string[];
};

export type MaintainersFile = { sections: Section[]; problems: { line: number; reason: string }[] };

const FIELDS = {
  M: "maintainers",
  R: "reviewers",
  L: "lists",
  F: "filePatterns",
  X: "excludedFiles",
  N: "namePatterns",
} as const;

/** The file's preamble explains the tags on indented lines, so only those at the margin count. */
const ENTRY = /^([A-Z]):[ \t]+(\S.*)$/;
const LONGEST_LINE = 500;
const FEWEST_ENTRIES = 2;

/** Whether a text has the shape of the kernel's MAINTAINERS file, or of a few sections cut from it. */
export function looksLikeMaintainers(head: string): boolean {
  const lines = head.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
  const tags = lines.flatMap((line) => ENTRY.exec(line)?.[1] ?? []);
  const isMostlyEntries = tags.length >= FEWEST_ENTRIES && tags.length * 2 >= lines.length;
  return isMostlyEntries && tags.some((tag) => "FN".includes(tag)) && tags.some((tag) => "MLR".includes(tag));
}

function newSection(title: string): Section {
  return {
    title,
    status: null,
    maintainers: [],
    reviewers: [],
    lists: [],
    filePatterns: [],
    excludedFiles: [],
    namePatterns: [],
  };
}

function entryProblem(tag: string, value: string): string | null {
  if (value.includes("\uFFFD")) return "it is not UTF-8";
  if (value.length > LONGEST_LINE) return `it is longer than ${LONGEST_LINE} characters`;
  if ("MRL".includes(tag)) return value.includes("@") ? null : "it has no mail address";
  return "FXN".includes(tag) ? patternProblem(tag === "N" ? "name" : "file", value) : null;
}

/** A bad line is reported and left out; the rest of its section is kept. */
export function readMaintainers(text: string): MaintainersFile {
  const file: MaintainersFile = { sections: [], problems: [] };
  let title: string | undefined;
  let section: Section | undefined;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, tag, value] = ENTRY.exec(line.trimEnd()) ?? [];
    if (!tag || !value) {
      if (/^\S/.test(line) && !/^[A-Z]:\s*$/.test(line)) title = line.trim().slice(0, LONGEST_LINE);
      continue;
    }
    if (title) {
      section = newSection(title);
      file.sections.push(section);
      title = undefined;
    }
    const problem = section ? entryProblem(tag, value) : "no section's title stands above it";
    if (problem) file.problems.push({ line: index + 1, reason: `This ${tag}: line was left out, since ${problem}.` });
    else if (section && tag === "S") section.status ??= value;
    else if (section && tag in FIELDS) section[FIELDS[tag as keyof typeof FIELDS]].push(value);
  }
  return file;
}
