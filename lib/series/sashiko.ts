import type { MailMessage } from "@/lib/mail/message";
import { isQuoted } from "@/lib/mail/quotes";
import { wordOverlap } from "./word-overlap";

export const SASHIKO = "Sashiko";
/** How the address of its review mails starts. */
export const SASHIKO_ADDRESS = "sashiko";

export type Severity = "low" | "medium" | "high" | "critical";

/** A claim, until someone checks it. */
export type SashikoFinding = {
  severity: Severity;
  /** Sashiko says that the patch did not cause it. */
  preExisting: boolean;
  text: string;
  /** The inline comment that argues it, where one could be matched. */
  detail: string | null;
  file: string | null;
  /** The last line of the diff quoted above that comment, with its leading mark. */
  quotedLine: string | null;
};

type InlineComment = { severity: string; text: string; file: string | null; quotedLine: string | null };

const LISTED = /^[-*] \[(low|medium|high|critical)\]:?\s*(.*)/i;
const COMMENT_HEAD = /^\[Severity: (\w+)\]\s*(.*)/i;
const SAYS_PRE_EXISTING = /^\W*pre-?existing\b/i;

function isSashiko({ from }: Pick<MailMessage, "from">): boolean {
  return /^sashiko[^@]*@/.test(from.address);
}

function listedFindings(lines: string[]): SashikoFinding[] {
  const findings: SashikoFinding[] = [];
  let preExisting = false;
  let open: SashikoFinding | undefined;
  for (const line of lines) {
    const [, severity, text = ""] = LISTED.exec(line) ?? [];
    if (severity) {
      const claim = { severity: severity.toLowerCase() as Severity, preExisting, text: text.trim() };
      open = { ...claim, detail: null, file: null, quotedLine: null };
      findings.push(open);
    } else if (/^[\w -]+ issues?:\s*$/i.test(line)) {
      preExisting = SAYS_PRE_EXISTING.test(line);
      open = undefined;
    } else if (open && line.trim()) open.text += ` ${line.trim()}`;
    else open = undefined;
  }
  return findings;
}

function inlineComments(lines: string[]): InlineComment[] {
  const comments: InlineComment[] = [];
  let file: string | null = null;
  let quotedLine: string | null = null;
  let open: InlineComment | undefined;
  for (const line of lines) {
    const head = COMMENT_HEAD.exec(line);
    if (head) {
      open = { severity: head[1]?.toLowerCase() ?? "", text: head[2] ?? "", file, quotedLine };
      comments.push(open);
    } else if (isQuoted(line) || line === "-- " || line === "[ ... ]") {
      open = undefined;
      const path = /^> (?:diff --git \S+|\+\+\+) b\/(\S+)/.exec(line)?.[1];
      if (path) [file, quotedLine] = [path, null];
      else if (/^> [-+ ].*\w/.test(line)) quotedLine = line.slice(2);
    } else if (open) open.text += `\n${line}`;
  }
  return comments;
}

/** The list is sorted by severity and the comments follow the diff, so they are paired by their words. */
function attachComments(findings: SashikoFinding[], comments: InlineComment[]): void {
  const pairs = findings.flatMap((finding) =>
    comments
      .filter(({ severity }) => severity === finding.severity)
      .map((comment) => ({ finding, comment, overlap: wordOverlap(finding.text, comment.text) })),
  );
  const taken = new Set<object>();
  for (const { finding, comment, overlap } of pairs.sort((a, b) => b.overlap - a.overlap)) {
    if (overlap === 0 || taken.has(finding) || taken.has(comment)) continue;
    taken.add(finding).add(comment);
    Object.assign(finding, { detail: comment.text.trim(), file: comment.file, quotedLine: comment.quotedLine });
  }
}

/** Pairing compares every finding with every comment. Real reviews have fewer than twenty. */
const MAX_PAIRED = 100;

/** The findings of one of Sashiko's review mails; none for any other mail, even one that quotes it. */
export function readSashikoFindings(message: Pick<MailMessage, "from" | "body">): SashikoFinding[] {
  if (!isSashiko(message)) return [];
  const lines = message.body.split("\n");
  const divider = lines.findIndex((line) => line.trimEnd() === "--" || isQuoted(line));
  const findings = listedFindings(divider < 0 ? lines : lines.slice(0, divider));
  attachComments(findings.slice(0, MAX_PAIRED), inlineComments(lines).slice(0, MAX_PAIRED));
  return findings;
}
