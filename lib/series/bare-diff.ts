import { locateDiff } from "./diff";

export const UNKNOWN_AUTHOR = "Unknown author";

/** The lines that `git show` or a half-copied patch mail put above the commit message. */
const LEADING_HEADER = /^(?:(Author|From|Date|AuthorDate|Subject): +(.*)|commit [0-9a-f]{7,}\b.*|Commit(?:Date)?: .*)$/;
const NOT_PROSE = /^(?:```.*|diff -.*|Index: .*|={20,})$/;

/** Wraps a diff, with any commit message above it, as a mail message, so that one model serves both. */
export function messageFromDiff(text: string): Buffer {
  const lines = text.replace(/\r+\n/g, "\n").trimStart().split("\n");
  const { files, start } = locateDiff(lines);
  const above = lines.slice(0, start).filter((line) => !NOT_PROSE.test(line));
  const headers = new Map<string | undefined, string | undefined>();
  for (let found = LEADING_HEADER.exec(above[0] ?? ""); found; found = LEADING_HEADER.exec(above[0] ?? "")) {
    headers.set(found[1]?.replace("AuthorDate", "Date").replace("Author", "From"), found[2]);
    above.shift();
  }
  const isIndented = above.every((line) => line === "" || line.startsWith("    "));
  const prose = above
    .map((line) => (isIndented ? line.slice(4) : line))
    .join("\n")
    .trim()
    .split("\n");
  const stated = headers.get("Subject") ?? (prose[0] === "---" ? "" : prose.shift());
  const subject = (stated || `Change ${files[0]?.path}`)
    .replace(/\s+/g, " ")
    .replace(/^(?!\[[^\]]*PATCH)/i, "[PATCH] ");
  const head = [
    `From: ${headers.get("From") ?? `"${UNKNOWN_AUTHOR}" <>`}`,
    ...(headers.has("Date") ? [`Date: ${headers.get("Date")}`] : []),
    `Subject: ${subject}`,
  ];
  return Buffer.from([...head, "", prose.join("\n").trim(), "", ...lines.slice(start)].join("\n"));
}
