import type { Frame, StackKind } from "@/lib/crash/crash";
import { withoutSyscallWrapper } from "@/lib/crash/syscall-name";
import { baseTitle, framesFromBlame } from "@/lib/suggestions/crash-terms";
import type { Specimen } from "@/lib/suggestions/specimen";

/** A model folder names the filter that it was trained with, so a change of rules needs a new name. */
export const TRACE_FILTERS = ["words", "frames"] as const;
export type TraceFilter = (typeof TRACE_FILTERS)[number];

const MAX_STACKS = 5;
const MAX_LINE_CHARACTERS = 2000;
const MAX_WORD_CHARACTERS = 24;
const WORDS_PER_LINE = { title: 10, crash: 18, other: 7 };
const MAX_WORDS = 44;

/** How the kernel was entered is the same for most bugs. */
const ENTRY_FRAME =
  /^(?:do_syscall|entry_SYS|do_fast_sys|__do_fast_sys|ret_from_fork|kthread$|worker_thread$|process_(?:one_work|scheduled_works)$|el0|do_el0|invoke_syscall|(?:syscall_)?exit_to_user)/;

const STACK_HEADINGS: Record<StackKind, string> = {
  crash: "in",
  allocation: "allocated",
  free: "freed",
  origin: "origin",
  race: "race",
  lock: "chain",
  related: "related",
};

type Trace = { kind: StackKind; names: string[] };

function namesOf(frames: Frame[]): string[] {
  return framesFromBlame(frames.filter((frame) => !frame.noise))
    .filter((frame) => !frame.inline && !ENTRY_FRAME.test(frame.function))
    .map((frame) => withoutSyscallWrapper(frame.function));
}

function tracesOf({ crash }: Specimen): Trace[] {
  return (crash?.stacks ?? [])
    .map(({ kind, frames }) => ({ kind, names: namesOf(frames) }))
    .filter(({ names }) => names.length > 0)
    .slice(0, MAX_STACKS);
}

function wordsIn(text: string): string[] {
  const words =
    text
      .slice(0, MAX_LINE_CHARACTERS)
      .toLowerCase()
      .match(/[a-z\d]{2,}/g) ?? [];
  return words.filter((word) => word.length <= MAX_WORD_CHARACTERS && !/^\d+$/.test(word));
}

/** Each part of a name once. Neighbouring frames repeat most of their names, and every token costs time. */
function asWords(specimen: Specimen): string[] {
  const said = new Set(["in"]);
  const take = (text: string, most: number): string => {
    const room = Math.max(0, Math.min(most, MAX_WORDS + 1 - said.size));
    const fresh = [...new Set(wordsIn(text))].filter((word) => !said.has(word)).slice(0, room);
    for (const word of fresh) said.add(word);
    return fresh.join(" ");
  };
  const lines = [
    take(baseTitle(specimen.title), WORDS_PER_LINE.title),
    take(specimen.crash?.guiltyFile ?? "", WORDS_PER_LINE.other),
  ];
  for (const { kind, names } of tracesOf(specimen)) {
    const words = take(names.join(" "), kind === "crash" ? WORDS_PER_LINE.crash : WORDS_PER_LINE.other);
    if (words) lines.push(`${STACK_HEADINGS[kind]} ${words}`);
  }
  return lines;
}

/** The call traces with whole function names, which is closest to what KERMIT describes. */
function asFrames(specimen: Specimen): string[] {
  const traces = tracesOf(specimen).map(({ kind, names }) => `${STACK_HEADINGS[kind]} ${names.join(" ")}`);
  // Outside ASCII, the tokenizers of training and inference need not agree.
  return (traces.length > 0 ? traces : [baseTitle(specimen.title)]).map((line) =>
    line.slice(0, MAX_LINE_CHARACTERS).replace(/[^ -~]/g, " "),
  );
}

/** The text that the encoder reads, in training and in use alike. Empty when a bug has neither title nor frames. */
export function traceText(specimen: Specimen, filter: TraceFilter): string {
  const lines = filter === "words" ? asWords(specimen) : asFrames(specimen);
  return lines.filter((line) => line.trim()).join("\n");
}
