import type { Frame } from "@/lib/crash/crash";
import { DAY_MS } from "@/lib/text/dates";
import { type Specimen, signalFrames } from "./specimen";

/** The ways in which two reports can be alike. Each is a bag of terms. */
export const FIELDS = [
  "stack",
  "topFrames",
  "allocation",
  "free",
  "otherStacks",
  "functions",
  "files",
  "directories",
  "lines",
  "functionSizes",
  "nameParts",
  "topics",
  "titleWords",
  "messages",
  "locks",
  "values",
  "areas",
  "title",
  "headline",
  "type",
  "blamed",
  "guiltyFile",
  "guiltyDirectory",
  "slabCache",
  "entryPoint",
  "build",
  "period",
] as const;

export type Field = (typeof FIELDS)[number];

/** Each term with its emphasis, from 0 to 1. */
export type Bag = Map<string, number>;

const MAX_FRAMES = 64;
const MAX_TERMS_PER_FIELD = 160;
const TOP_FRAMES = 5;

const SYMBOL = /(?<![\w.])([A-Za-z_]\w*)(?:\.\w+)*(?:\+0x[\da-f]+\/0x([\da-f]+)| \S+:\d+ \[inline\])/g;
const MACHINE_STATE =
  /^\s*(?:[A-Za-z]{1,3}\d{0,2} ?: +[\da-f]{4}|Code: |Hardware name: |CPU: |[> ]?[\da-f]{16}: |[\da-f]{1,4}:\s+[\da-f]{2}\s)|\+0x[\da-f]+\/0x|\[inline\]/;
const HELD_LOCK = /^\s*#\d+: .* at: /;
const WORD = /(?<!\w)[A-Za-z_][A-Za-z_\d]{2,40}(?!\w)/g;
const HEXADECIMAL = /^[\da-f]+$/;
/** As coarse as a maintainer's field: "net", "sound", "drivers/usb", "fs/ext4". */
const AREA = /^(?:(?:drivers|fs|kernel|arch)\/[\w-]+(?=\/)|(?!include|lib)\w+(?=\/))/;
const USER_REGISTERS = /^RSP: 002b:.* ORIG_RAX: 0*(\w+)\n((?:R.*\n){1,4})/m;
const ARGUMENT = /(RDI|RSI|RDX|R10|R08): 0*(\w+)/g;
const MEASURES = [
  /located (\d+ bytes \w+(?: the \w+)?)/,
  /cache \S+ (of size \d+)/,
  /(?:in range \[0x|dereference(?:, address:| at(?: virtual address)?) +)0*(\w+)/,
  /^RIP: 0033:0x\w*(\w{3})$/m,
  /Comm: ([A-Za-z_-]+)/,
  /^Hardware name: (.*)/m,
];
const TITLE_SEQUENCE = / \((\d+)\)$/;
const TITLE_TREE = /^\S+ (?:boot|test|build) error: /;

/** Without syzbot's recurrence number and tree prefix. */
export function baseTitle(title: string): string {
  return title.replace(TITLE_SEQUENCE, "").replace(TITLE_TREE, "");
}

export function titleSequence(title: string): number {
  return Number(TITLE_SEQUENCE.exec(title)?.[1] ?? 1);
}

export function failedBeforeFuzzing(title: string): boolean {
  return TITLE_TREE.test(title);
}

/** The frames from the blamed one down: those above it are library code that only noticed the damage. */
export function framesFromBlame(frames: Frame[]): Frame[] {
  let start = Math.max(
    0,
    frames.findIndex((frame) => frame.blamed),
  );
  while (frames[start - 1]?.inline) start--;
  return frames.slice(start, start + MAX_FRAMES);
}

function add(bag: Bag, term: string | null | undefined, emphasis = 1): void {
  if (!term) return;
  const known = bag.get(term);
  if (known === undefined ? bag.size < MAX_TERMS_PER_FIELD : emphasis > known) bag.set(term, emphasis);
}

const directoryOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const partsOf = (name: string): string[] => name.split(/[_:]+/).filter((part) => part.length > 1);
const depthEmphasis = (depth: number): number => 1 / Math.sqrt(1 + depth / 3);

function addFrames(bags: Record<Field, Bag>, field: Field, frames: Frame[], share: number): void {
  frames.slice(0, MAX_FRAMES).forEach((frame, depth) => {
    const emphasis = depthEmphasis(depth);
    add(bags[field], frame.function, emphasis);
    add(bags.functions, frame.function);
    for (const part of partsOf(frame.function)) add(bags.nameParts, part, emphasis * share);
    if (!frame.file) return;
    add(bags.files, frame.file, emphasis * share);
    add(bags.directories, directoryOf(frame.file), emphasis * share);
    add(bags.areas, AREA.exec(frame.file)?.[0], emphasis * share);
    if (frame.line) add(bags.lines, `${frame.file}:${frame.line}`, emphasis * share);
  });
}

/** Reads the text itself, which also covers crashes that follow the first and reports that could not be parsed. */
function addContext(bags: Record<Field, Bag>, context: string): void {
  for (const rawLine of context.split("\n")) {
    const line = rawLine.slice(0, 300);
    if (MACHINE_STATE.test(line)) {
      if (/(?:^|\s)\? /.test(line)) continue;
      for (const [, name, size] of line.matchAll(SYMBOL)) {
        add(bags.functions, name, 0.6);
        // In a hang, whoever holds the lock matters more than whoever waits for it.
        if (HELD_LOCK.test(line)) add(bags.otherStacks, name, 0.7);
        if (size) add(bags.functionSizes, `${name}/${size}`);
      }
    } else {
      for (const word of line.toLowerCase().match(WORD) ?? []) {
        if (!HEXADECIMAL.test(word)) add(bags.messages, word.replace(/\d{2,}$/, ""));
      }
    }
  }
}

/** Numbers that one reproducer, or one object, gives again: system call arguments, offsets, sizes, the machine. */
function addValues(bag: Bag, context: string): void {
  const [, syscall, registers = ""] = USER_REGISTERS.exec(context) ?? [];
  for (const [, register, value] of registers.matchAll(ARGUMENT)) add(bag, `${syscall} ${register} ${value}`);
  MEASURES.forEach((pattern, number) => {
    const value = pattern.exec(context)?.[1];
    if (value) add(bag, `${number} ${value}`);
  });
}

/** Spans of time, so that the index can find crashes that began together but share no frame. Long ones are per area. */
function addPeriods(bag: Bag, { date, crash }: Specimen, area: string | undefined): void {
  add(bag, crash?.kernelVersion?.match(/^\d+\.\d+(?:\.\d+)?(?:-rc\d+)?/)?.[0]);
  if (!date) return;
  const day = date.getTime() / DAY_MS;
  for (const span of [2, 8, 32, 90]) {
    const place = span > 8 ? area : "";
    // Two grids, so that neighbours on either side of one's boundary still meet in the other.
    add(bag, `${place} ${span}:${Math.floor(day / span)}`);
    add(bag, `${place} ${span}+${Math.floor(day / span + 0.5)}`);
  }
}

export function termsOf(specimen: Specimen): Record<Field, Bag> {
  const { crash } = specimen;
  const bags = Object.fromEntries(FIELDS.map((field) => [field, new Map()])) as Record<Field, Bag>;
  const stack = signalFrames(crash, "crash");
  const blamedDown = framesFromBlame(stack);
  addFrames(bags, "stack", blamedDown, 1);
  for (const frame of stack.slice(0, MAX_FRAMES)) add(bags.stack, frame.function, 0.4);
  addFrames(bags, "allocation", signalFrames(crash, "allocation", "origin"), 0.8);
  addFrames(bags, "free", signalFrames(crash, "free"), 0.8);
  for (const other of crash?.stacks ?? []) {
    if (other.kind !== "race" && other.kind !== "lock" && other.kind !== "related") continue;
    const frames = other.frames.filter((frame) => !frame.noise);
    addFrames(bags, "otherStacks", frames, other.kind === "related" ? 0.5 : 0.8);
  }
  addContext(bags, specimen.context);
  addValues(bags.values, specimen.context);
  addPeriods(bags.period, specimen, AREA.exec(crash?.guiltyFile ?? "")?.[0]);

  const title = baseTitle(specimen.title);
  add(bags.title, title);
  add(bags.headline, title.replace(/ (?:in|at) \S+(?: \/ \S+)?$/, ""));
  for (const word of title.match(WORD) ?? []) {
    add(bags.titleWords, word);
    if (word.includes("_")) add(bags.functions, word);
    for (const part of partsOf(word)) add(bags.topics, part.toLowerCase());
  }
  if (!crash) return bags;

  crash.frames.slice(0, TOP_FRAMES).forEach((name, depth) => {
    add(bags.topFrames, name, depthEmphasis(depth));
    add(bags.topics, partsOf(name)[0], depthEmphasis(depth));
  });
  for (const part of crash.guiltyFile?.replace(/\.\w+$/, "").split(/[/_-]/) ?? []) add(bags.topics, part);
  for (const lock of crash.locks) add(bags.locks, lock);
  add(bags.type, crash.type);
  add(bags.blamed, crash.function);
  add(bags.guiltyFile, crash.guiltyFile);
  add(bags.guiltyDirectory, crash.guiltyFile && directoryOf(crash.guiltyFile));
  add(bags.slabCache, crash.slabCache);
  add(bags.entryPoint, crash.syscall ?? /Workqueue: +\S+ +(\w+)/.exec(crash.text)?.[1]);
  add(bags.build, crash.kernelVersion);
  return bags;
}
