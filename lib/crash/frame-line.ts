import type { Frame } from "./crash";
import { demangle } from "./demangle";
import { treePath } from "./source-path";

export type FrameLine = {
  /** "pc" is where the CPU was, "link" its return address; a "guess" is a stale address that the unwinder doubts. */
  role: "trace" | "pc" | "link" | "guess";
  /** Null for a bare address. */
  frame: Frame | null;
  /** 32-bit ARM names both ends of each call. */
  callee?: Frame;
};

const ADDRESS = "\\[<?[\\da-f]{4,16}>?\\]";
/** How each architecture introduces the program counter: x86, ARM, arm64, RISC-V, MIPS, LoongArch, PowerPC, s390. */
const PC_LABEL =
  "(?:[RE]?IP|NIP):? {1,2}(?:[\\da-f]{4}:)?(?:is at )?|PC is at |(?:pc|epc|ERA|era) {0,3}: |Krnl PSW ?: [\\da-f]{8,16} |--- interrupt: [\\da-f]+ at ";
const LINK_LABEL = "LR(?: is at| =|:)? |(?:lr|ra) {0,4}: ";
const LEAD = new RegExp(
  `^(?:<[A-Z#/]{2,8}> {1,3})?(?:(${PC_LABEL})|(${LINK_LABEL}))?(?:[\\da-f]{8,16} (?=[(A-Za-z_]))?(\\()?(?:${ADDRESS} {0,12}){0,2}(\\? )?`,
);

const C_NAME = "[A-Za-z_][\\w.$]*";
const RUST_NAME = "(?:<|\\w+::)[^+]*?";
const PLACE = "([^\\s:()]+):(\\d+)(?::\\d+)?";
/** A pager may have cut the line anywhere after the "+". */
const SYMBOL = new RegExp(
  `^(${C_NAME}|${RUST_NAME})\\+(?:0x[\\da-f]+/0x[\\da-f]+|(?:0(?:x[\\da-f]*(?:/0?x?)?)?)?$|0x[\\da-f]+(?= |$))`,
);
const AFTER_SYMBOL = new RegExp(
  `^(?: \\[([\\w-]+)(?:[ @][^\\s\\]]+)?\\])?(?: {1,2}${PLACE})?(?: \\[([\\w-]+)(?:[ @][^\\s\\]]+)?\\])?`,
);
const INLINE = new RegExp(`^(${C_NAME}|${RUST_NAME}) ${PLACE}(?: \\[[\\w-]+\\])? \\[inline\\]`);
const DECODED_PLACE = "[^\\s:()]+:[\\d?]+(?: \\(discriminator \\d+\\))?";
/** scripts/decode_stacktrace.sh replaces the offset with every place of the inline chain, innermost first. */
const DECODED = new RegExp(
  `^(${C_NAME}|${RUST_NAME}) \\((${DECODED_PLACE}(?: ${DECODED_PLACE})*)(?:\\)(?: \\[?([\\w-]+))?| ?\\S*$)`,
);
const ARM_CALL =
  /^\(?([A-Za-z_][\w.$]*)(?:\+0x[\da-f]+\/0x[\da-f]+)?(?: \[([\w-]+)\])?\)? from (?:\[<[\da-f]{8}>\] \()?/;
const BARE_ADDRESS = /^(?:0x[\da-f]{1,16}|\(null\))?(?: \[[^\s\]]+\])?\)?$/;

/** The two forms that make up most traces, read in one step. */
const USUAL_FRAME =
  /^([A-Za-z_]\w*)(?:\.[\w.]*)?(?:\+0x[\da-f]+\/0x[\da-f]+(?: ([\w./-]+):([1-9]\d{0,6}))?| ([\w./-]+):([1-9]\d{0,6}) \[inline\])$/;
const MAY_NAME_CODE = /[+[(]|0x/;

const CPP_PARAMETERS = /^([\w:~]+)\(.*$/;

/** Drops what compilers append: .isra.0, .part.3, .cold, .llvm.123, $1a2b. */
function functionName(symbol: string): string {
  const suffix = symbol.search(/[.$:<]/);
  if (suffix < 0) return demangle(symbol);
  return symbol.includes("::") ? symbol.replace(CPP_PARAMETERS, "$1") : demangle(symbol.slice(0, suffix));
}

function newFrame(symbol: string, inline: boolean, file?: string, line?: string, module?: string): Frame {
  const frame: Frame = { function: functionName(symbol), inline, noise: false };
  if (file && file !== "??") {
    frame.file = treePath(file);
    if (Number(line) > 0) frame.line = Number(line);
  }
  if (module) frame.module = module;
  return frame;
}

function decodedFrame(symbol: string, chain: string, module: string | undefined): Frame {
  const places = chain.split(" ").filter((place) => place.includes(":"));
  const [file, line] = places.pop()?.split(":") ?? [];
  const frame = newFrame(symbol, false, file, line, module);
  if (places.length > 0) frame.inlinedFiles = places.map((place) => treePath(place.slice(0, place.indexOf(":"))));
  return frame;
}

/** Reads the symbol that `text` starts with, in the kernel's form or a symbolizer's. */
export function readSymbol(text: string): Frame | null {
  const symbol = SYMBOL.exec(text);
  if (symbol?.[1]) {
    const chain = text.startsWith(" (", symbol[0].length)
      ? DECODED.exec(symbol[1] + text.slice(symbol[0].length))
      : null;
    if (chain?.[2]) return decodedFrame(symbol[1], chain[2], chain[3]);
    const after = AFTER_SYMBOL.exec(text.slice(symbol[0].length));
    return newFrame(symbol[1], false, after?.[2], after?.[3], after?.[1] ?? after?.[4]);
  }
  const inline = text.includes("[inline]") ? INLINE.exec(text) : null;
  if (inline?.[1]) return newFrame(inline[1], true, inline[2], inline[3]);
  const decoded = text.includes(" (") ? DECODED.exec(text) : null;
  return decoded?.[1] && decoded[2] ? decodedFrame(decoded[1], decoded[2], decoded[3]) : null;
}

function readArmCall(text: string): FrameLine | null {
  const call = text.includes(" from ") ? ARM_CALL.exec(text) : null;
  if (!call?.[1]) return null;
  const rest = text.slice(call[0].length);
  const frame = readSymbol(rest);
  if (!frame && !/^\s*(?:0x[\da-f]+|\(null\))/.test(rest)) return null;
  return { role: "trace", frame, callee: newFrame(call[1], false, undefined, undefined, call[2]) };
}

/** Reads one line of a call trace or register dump, given without its indentation. Null if it names no code. */
export function readFrameLine(text: string): FrameLine | null {
  const usual = USUAL_FRAME.exec(text);
  if (usual?.[1]) {
    const file = usual[2] ?? usual[4];
    const name = demangle(usual[1]);
    const inline = usual[4] !== undefined;
    if (!file) return { role: "trace", frame: { function: name, inline, noise: false } };
    const line = Number(usual[3] ?? usual[5]);
    return { role: "trace", frame: { function: name, inline, noise: false, file: treePath(file), line } };
  }
  if (!MAY_NAME_CODE.test(text)) return null;
  const { 0: lead = "", 1: pc, 2: link, 3: parenthesis, 4: guess } = LEAD.exec(text) ?? [];
  const rest = text.slice(lead.length);
  const call = readArmCall(rest);
  if (call) return call;
  const frame = readSymbol(rest);
  if (!frame && !(BARE_ADDRESS.test(rest) && (rest !== "" || lead.includes("[<")))) return null;
  if (pc) return { role: "pc", frame };
  if (link) return { role: "link", frame };
  const doubted = guess || parenthesis || rest.endsWith("(unreliable)") || rest.endsWith("(L)");
  return { role: doubted ? "guess" : "trace", frame };
}

const BARE_NAME =
  /^(?:(RIP: (?:[\da-f]{4}:)?|pc : |PC is at )|(?:[-=]>|<[-=]|#?\d{1,2}[.:)]?|[-*]) )?(\? )?([A-Za-z_]\w{2,200})(?:\.[\w.]{1,40})?(?:\(\))?(?:\+(?:0x)?[\da-f]{1,8})?(?: {1,9}([\w./-]{1,200}\.[chS]):(\d{1,7}))?(?: \[([\w-]{1,56})\])?$/;

/** A frame that somebody cut down to its name. Any word looks like one, so this is only for lines inside a trace. */
export function readBareFrame(text: string): FrameLine | null {
  const match = BARE_NAME.exec(text);
  if (!match) return null;
  const [, pc, guess, name, file, line, module] = match;
  if (!name || /^[\da-f]+$|^[A-Z][a-z]+$/.test(name)) return null;
  const inline = module === "inline";
  const frame = newFrame(name, inline, file, line, inline ? undefined : module);
  return { role: pc ? "pc" : guess ? "guess" : "trace", frame };
}
