import type { MailAddress } from "@/lib/mail/address";
import { locateDiff } from "./diff";

/** What is known about a diff from elsewhere. It outranks any text above the diff. */
export type DiffDetails = {
  title?: string;
  commitMessage?: string;
  author?: MailAddress;
  version?: number /** For a diff that has no title of its own. */;
  earlierTitle?: string;
};

const UNKNOWN_AUTHOR = "Unknown author";

/** The lines that `git show` or a half-copied patch mail put above the commit message. */
const LEADING_HEADER = /^(?:(Author|From|Date|AuthorDate|Subject): +(.*)|commit [0-9a-f]{7,}\b.*|Commit(?:Date)?: .*)$/;
const NOT_PROSE = /^(?:```.*|diff -.*|Index: .*|={20,})$/;

type Preamble = { headers: Map<string | undefined, string | undefined>; title: string; message: string };

export function readPreamble(lines: string[]): Preamble {
  const above = lines.filter((line) => !NOT_PROSE.test(line));
  const headers: Preamble["headers"] = new Map();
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
  const title = headers.get("Subject") ?? (prose[0] === "---" ? "" : prose.shift());
  return { headers, title: title ?? "", message: prose.join("\n").trim() };
}

/** Wraps a diff, with any commit message above it, as a mail message, so that one model serves both. */
export function messageFromDiff(text: string, details: DiffDetails = {}): Buffer {
  const lines = text
    .replace(/\r+\n?/g, "\n")
    .trimStart()
    .split("\n");
  const { files, start } = locateDiff(lines);
  const { headers, ...preamble } = readPreamble(lines.slice(0, start));
  const title = details.title?.trim() || preamble.title || details.earlierTitle || `Change ${files[0]?.path}`;
  const prefix = details.version ? `[PATCH v${details.version}] ` : /^\[[^\]]*PATCH/i.test(title) ? "" : "[PATCH] ";
  const author = details.author && `"${details.author.name.replace(/["\\]/g, "")}" <${details.author.address}>`;
  const head = [
    `From: ${author ?? headers.get("From") ?? `"${UNKNOWN_AUTHOR}" <>`}`,
    ...(headers.has("Date") ? [`Date: ${headers.get("Date")}`] : []),
    `Subject: ${prefix}${title}`,
  ].map((line) => line.replace(/\s+/g, " "));
  return Buffer.from(
    [...head, "", details.commitMessage?.trim() ?? preamble.message, "", ...lines.slice(start)].join("\n"),
  );
}
