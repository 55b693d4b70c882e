import type { Frame } from "@/lib/crash/crash";
import { addFile, addNameParts, addPeriods, addPlace, directoryOf, partsOf, workFieldsOf } from "./code-terms";
import { familyOf } from "./crash-family";
import { add, type Bag, type Bags, emptyBags, type Field } from "./fields";
import { type Specimen, signalFrames } from "./specimen";

const MAX_FRAMES = 64;
const TOP_FRAMES = 5;
const OBJECT_FRAMES = 3;

const SYMBOL = /(?<![\w.])([A-Za-z_]\w*)(?:\.\w+)*(?:\+0x[\da-f]+\/0x([\da-f]+)| \S+:\d+ \[inline\])/g;
export const MACHINE_STATE =
  /^\s*(?:[A-Za-z]{1,3}\d{0,2} ?: +[\da-f]{4}|Code: |Hardware name: |CPU: |[> ]?[\da-f]{16}: |[\da-f]{1,4}:\s+[\da-f]{2}\s)|\+0x[\da-f]+\/0x|\[inline\]/;
const HELD_LOCK = /^\s*#\d+: .* at: /;
const WORD = /(?<!\w)[A-Za-z_][A-Za-z_\d]{2,40}(?!\w)/g;
const HEXADECIMAL = /^[\da-f]+$/;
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

const depthEmphasis = (depth: number): number => 1 / Math.sqrt(1 + depth / 3);

function addFrames(bags: Bags, field: Field, frames: Frame[], share: number): void {
  frames.slice(0, MAX_FRAMES).forEach((frame, depth) => {
    const emphasis = depthEmphasis(depth);
    add(bags[field], frame.function, emphasis);
    add(bags.functions, frame.function);
    addNameParts(bags, frame.function, emphasis * share);
    if (!frame.file) return;
    addFile(bags, frame.file, emphasis * share);
    if (frame.line) addPlace(bags, frame.file, frame.line, emphasis * share);
  });
}

/** Reads the text itself, which also covers crashes that follow the first and reports that could not be parsed. */
function addContext(bags: Bags, context: string): void {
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

/** Where an object was made and freed says what it is, however far apart its users crash. */
function addObject(bag: Bag, crash: Specimen["crash"]): void {
  for (const kind of ["allocation", "origin", "free"] as const) {
    const frames = signalFrames(crash, kind).filter((frame) => !frame.inline);
    frames.slice(0, OBJECT_FRAMES).forEach((frame, depth) => {
      add(bag, frame.function, 1 / (1 + depth));
    });
  }
}

/** Adds what the kernel printed, but not the title or the date. */
export function addCrashTerms(bags: Bags, { crash, context }: Specimen): void {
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
  addObject(bags.object, crash);
  addContext(bags, context);
  addValues(bags.values, context);
  if (!crash) return;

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
  add(bags.period, crash.kernelVersion?.match(/^\d+\.\d+(?:\.\d+)?(?:-rc\d+)?/)?.[0]);
}

export function crashTermsOf(specimen: Specimen): Bags {
  const bags = emptyBags();
  const title = baseTitle(specimen.title);
  add(bags.title, title);
  add(bags.headline, title.replace(/ (?:in|at) \S+(?: \/ \S+)?$/, ""));
  for (const word of title.match(WORD) ?? []) {
    add(bags.titleWords, word);
    if (word.includes("_")) add(bags.functions, word);
    for (const part of partsOf(word)) add(bags.topics, part.toLowerCase());
  }
  add(bags.symptoms, String(familyOf(title)));
  addCrashTerms(bags, specimen);
  addPeriods(bags.period, specimen.date, workFieldsOf(specimen.crash?.guiltyFile));
  return bags;
}
