import { stripVTControlCharacters } from "node:util";
import type { Crash, Frame, Stack, StackKind } from "@/lib/crash/crash";
import { parseCrashes } from "@/lib/crash/parse";

export type CrashNames = Pick<Crash, "title" | "altTitles">;

/** What testing and drafting need to know of a crash. */
export type Target = Pick<Crash, "title" | "altTitles" | "type" | "stacks" | "text">;

const SANITIZER_ERROR = /ERROR: (Address|Leak)Sanitizer: (?:attempting )?([\w-]+)/;
const SANITIZER_FRAME = /^\s*#\d+ 0x[0-9a-f]+ in (\S+)(?: ([^\s(]+?):(\d+))?/;
const RUNTIME_FUNCTION = /^(?:__(?:interceptor|asan|sanitizer|libc)_|_start$|(?:malloc|calloc|realloc|free)$)/;
const MAX_SANITIZER_LINES = 400;

function stackKindAfter(heading: string): StackKind {
  if (/^freed by/.test(heading)) return "free";
  return /allocated (?:by|from)/.test(heading) ? "allocation" : "related";
}

/** Kernel code is often debugged in a user-space harness, whose AddressSanitizer prints another format than KASAN. */
function readSanitizerReport(text: string): Target | null {
  const error = SANITIZER_ERROR.exec(text);
  if (!error) return null;
  const all = text.slice(error.index).split(/\r*\n|\r/, MAX_SANITIZER_LINES);
  const lines = all.slice(0, all.findIndex((line) => line.includes("SUMMARY: ")) + 1 || undefined);
  const stacks: Stack[] = [];
  for (const [index, line] of lines.entries()) {
    const [, name, file, number] = SANITIZER_FRAME.exec(line) ?? [];
    if (!name) continue;
    const heading = lines[index - 1]?.trim() ?? "";
    if (/^\s*#0 /.test(line))
      stacks.push({ kind: stacks.length ? stackKindAfter(heading) : "crash", label: heading, frames: [] });
    const noise = RUNTIME_FUNCTION.test(name) || /libsanitizer|compiler-rt/.test(file ?? "");
    const frame: Frame = { function: name, file, line: number ? Number(number) : undefined, inline: false, noise };
    stacks.at(-1)?.frames.push(frame);
  }
  const blamed = stacks[0]?.frames.find(({ noise }) => !noise);
  if (blamed) blamed.blamed = true;
  const fault = error[1] === "Leak" ? "memory leak" : (error[2] ?? "");
  return {
    title: `${error[1]}Sanitizer: ${fault}${blamed ? ` in ${blamed.function}` : ""}`,
    altTitles: [],
    type: fault.includes("use-after-free") ? "use-after-free" : "other",
    stacks,
    text: lines.join("\n"),
  };
}

/** The first crash in a kernel log or in AddressSanitizer's output. Later ones are usually its consequences. */
export function readTarget(text: string): Target | null {
  return readSanitizerReport(stripVTControlCharacters(text)) ?? parseCrashes(text)[0] ?? null;
}

export function isSameCrash(a: CrashNames, b: CrashNames): boolean {
  return [a.title, ...a.altTitles].some((title) => title === b.title || b.altTitles.includes(title));
}
