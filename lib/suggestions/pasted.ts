import type { Crash } from "@/lib/crash/crash";
import { readPreamble } from "@/lib/series/bare-diff";
import { locateDiff } from "@/lib/series/diff";
import { type Specimen, specimenOf, writtenSpecimen } from "./specimen";

const LONGEST_TITLE = 200;

/** Text with a diff is a patch, text with a crash is that crash, and anything else describes a bug. */
export function pastedSpecimen(text: string, crash: Crash | null): Specimen {
  const lines = text.trim().split(/\r?\n/);
  const { files, start } = locateDiff(lines);
  if (files.length === 0 && crash) return specimenOf({ log: text, crash });
  // A whole mail has headers of all sorts above its subject.
  const subject = lines.slice(0, Math.min(start, 100)).findIndex((line) => line.startsWith("Subject: "));
  const { title, message } = readPreamble(lines.slice(Math.max(subject, 0), start));
  return writtenSpecimen(files.length > 0 ? "patch" : "words", {
    title: title.length > LONGEST_TITLE ? "" : title,
    text: title.length > LONGEST_TITLE ? `${title}\n${message}` : message,
    diff: lines.slice(start).join("\n"),
  });
}
