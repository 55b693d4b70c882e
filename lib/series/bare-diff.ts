import { locateDiff } from "./diff";

export const UNKNOWN_AUTHOR = "Unknown author";

/** Wraps a diff, with any commit message above it, as a mail message, so that one model serves both. */
export function messageFromDiff(text: string): Buffer {
  const lines = text.replace(/\r+\n/g, "\n").trimStart().split("\n");
  const { files, start } = locateDiff(lines);
  const first = lines[0] ?? "";
  const hasTitle = start > 0 && !/^(?:diff |Index: |---|```)/.test(first);
  const title = hasTitle ? first : `Change ${files[0]?.path ?? "nothing"}`;
  const body = lines.slice(hasTitle ? 1 : 0).join("\n");
  return Buffer.from(`From: "${UNKNOWN_AUTHOR}" <>\nSubject: [PATCH] ${title.replace(/\s+/g, " ")}\n\n${body}`);
}
