import type { Statement } from "./statements";
import { inside, isFreeName, isMacroName, splitAt, type Token } from "./tokens";

const JUMPS = new Set(["return", "goto", "break", "continue"]);

function holds(statement: Statement, test: (inner: Statement) => boolean): boolean {
  return test(statement) || statement.children.some((child) => holds(child, test));
}

/** Control could enter here from elsewhere, or the statement is not understood. */
export function hasWayIn(statement: Statement): boolean {
  const isSwitch = statement.kind === "switch";
  const isCase = ({ tokens }: Statement): boolean => tokens[0]?.text === "case" || tokens[0]?.text === "default";
  return holds(
    statement,
    (inner) => inner.kind === "opaque" || (inner.kind === "label" && !(isSwitch && isCase(inner))),
  );
}

function isExhaustive({ children }: Statement): boolean {
  return children[0]?.tokens[0]?.text === "if" && children.at(-1)?.tokens.length === 1;
}

export function conditionOf({ tokens }: Statement): Token[] {
  const open = tokens.findIndex(({ text }) => text === "(");
  return open < 0 ? [] : inside(tokens, open);
}

/** Macros may hide a break, so a loop that calls one is never called endless. */
function isEndless(loop: Statement): boolean {
  const head = loop.tokens.map(({ text }) => text).join("");
  if (!/^(?:for\(;;\)|while\((?:1|true)\))$/.test(head) || !loop.end) return false;
  return !holds(loop, ({ tokens: [first] }) => first?.text === "break" || isMacroName(first?.text ?? ""));
}

/** True when control certainly does not reach the statement's end. */
export function neverFinishes(statement: Statement): boolean {
  const last = statement.children.at(-1);
  switch (statement.kind) {
    case "simple":
      return JUMPS.has(statement.tokens[0]?.text ?? "");
    case "block":
      return statement.end !== null && last !== undefined && neverFinishes(last) && !statement.children.some(isOpaque);
    case "choice":
      return isExhaustive(statement) && statement.children.every(({ children: [body] }) => body && neverFinishes(body));
    case "loop":
      return isEndless(statement);
    default:
      return false;
  }
}

function isOpaque({ kind }: Statement): boolean {
  return kind === "opaque";
}

/**
 * What becomes of a variable's value on the way through some code.
 * "kept" is the answer whenever it may be read, or that cannot be told.
 */
type Fate = { is: "kept" } | { is: "untouched" } | { is: "lost"; overwrittenAt: Token | null };

const KEPT: Fate = { is: "kept" };
const UNTOUCHED: Fate = { is: "untouched" };
const UNREAD: Fate = { is: "lost", overwrittenAt: null };
/** Bounds the search, so that a function with thousands of variables takes linear time. */
const MAX_TOKENS_FOLLOWED = 1500;
const PLAIN_MACRO = /^(?:WARN|BUG|BUILD_BUG|VM_|INIT_|DEFINE_|DECLARE_|LIST_HEAD|WRITE_ONCE|ASSERT_RTNL)/;

/** Follows one local variable from just after it got a value. */
export class ValueTracker {
  private budget = MAX_TOKENS_FOLLOWED;
  private readonly fatesAtLabels = new Map<string, Fate>();

  constructor(
    private readonly name: string,
    /** The macros that mention the variable, and those that jump. */
    private readonly hidingMacros: ReadonlySet<string>[],
    /** The statements of the variable's block, from just after it got the value. */
    private readonly rest: Statement[],
    /** True when the last of them is known to end the block. */
    private readonly endsScope: boolean,
  ) {}

  /** Where the value is overwritten, if no path can read it first. */
  overwrittenAt(): Token | null {
    const fate = this.throughList(this.rest, 0, false);
    return fate.is === "lost" ? fate.overwrittenAt : null;
  }

  private throughGoto({ tokens: [, label] }: Statement): Fate {
    const name = label?.text ?? "";
    const known = this.fatesAtLabels.get(name);
    if (known) return known;
    // Stands while the label is followed, so that a jump back to it ends the search.
    this.fatesAtLabels.set(name, KEPT);
    const start = this.rest.findIndex(({ kind, tokens }) => kind === "label" && tokens[0]?.text === name);
    const found = start < 0 ? KEPT : this.throughList(this.rest, start, this.endsScope);
    const fate = found.is === "untouched" ? UNREAD : found;
    this.fatesAtLabels.set(name, fate);
    return fate;
  }

  private throughList(statements: Statement[], start: number, closed: boolean): Fate {
    for (let index = start; index < statements.length; index++) {
      const fate = this.through(statements[index] as Statement);
      if (fate.is !== "untouched") return fate;
    }
    return closed ? UNTOUCHED : KEPT;
  }

  private throughExpression(tokens: Token[]): Fate {
    this.budget -= tokens.length + 1;
    if (this.budget < 0) return KEPT;
    let at = -1;
    for (let index = 0; index < tokens.length; index++) {
      const { kind, text } = tokens[index] as Token;
      if (kind !== "word") continue;
      if (text === "sizeof" || text === "typeof") index += tokens[index + 1]?.span ?? 0;
      if (this.hidingMacros.some((macros) => macros.has(text))) return KEPT;
      if (text !== this.name || !isFreeName(tokens, index)) continue;
      if (at >= 0) return KEPT;
      at = index;
    }
    if (at < 0) return UNTOUCHED;
    // Only parentheses, negation or other assignments may come before it: `if ((x = f()) < 0)`, `y = x = 0`.
    const leads = /^(?:[(!]|\w+=)*$/.test(tokens.slice(0, at).reduce((text, token) => text + token.text, ""));
    const assigns = leads && tokens[at + 1]?.text === "=";
    return assigns ? { is: "lost", overwrittenAt: tokens[at] ?? null } : KEPT;
  }

  private throughSequence(tokens: Token[]): Fate {
    for (const part of splitAt(tokens, ",")) {
      const fate = this.throughExpression(part);
      if (fate.is !== "untouched") return fate;
    }
    return UNTOUCHED;
  }

  private through(statement: Statement): Fate {
    const { kind, tokens, children } = statement;
    const first = tokens[0]?.text ?? "";
    if (kind === "block") return this.throughList(children, 0, statement.end !== null);
    if (kind === "choice") return this.throughChoice(statement);
    if (kind === "label") return UNTOUCHED;
    if (kind === "loop" || kind === "switch") return this.throughLoop(statement);
    if (kind === "simple" && first === "goto") return this.throughGoto(statement);
    if (kind !== "simple" || first === "break" || first === "continue") return KEPT;
    if (isMacroName(first) && !PLAIN_MACRO.test(first)) return KEPT;
    const fate = this.throughSequence(tokens);
    return fate.is === "untouched" && first === "return" ? UNREAD : fate;
  }

  private throughChoice(choice: Statement): Fate {
    const fates: Fate[] = [];
    let otherwise = UNTOUCHED;
    for (const branch of choice.children) {
      otherwise = this.throughExpression(conditionOf(branch));
      if (otherwise.is !== "untouched") break;
      fates.push(this.throughList(branch.children, 0, branch.end !== null));
    }
    if (otherwise.is !== "untouched" || !isExhaustive(choice)) fates.push(otherwise);
    if (fates.includes(KEPT)) return KEPT;
    if (fates.includes(UNTOUCHED)) return UNTOUCHED;
    return fates.find((fate) => fate.is === "lost" && fate.overwrittenAt) ?? (fates[0] as Fate);
  }

  /** The body may run any number of times and in any order, so it must not mention the variable at all. */
  private throughLoop(loop: Statement): Fate {
    const keyword = loop.tokens[0]?.text;
    if (keyword === "for" || keyword === "while" || keyword === "switch") {
      const fate = this.throughSequence(splitAt(conditionOf(loop), ";")[0] ?? []);
      if (fate.is !== "untouched") return fate;
    }
    if (keyword === "do") {
      const fate = this.throughList(loop.children, 0, true);
      if (fate.is === "lost") return fate;
    }
    const mayRead = (inner: Statement): boolean =>
      inner.kind === "opaque" ||
      (inner.tokens[0]?.text === "goto" && this.throughGoto(inner).is === "kept") ||
      this.throughExpression(inner.tokens).is !== "untouched";
    return loop.end === null || holds(loop, mayRead) ? KEPT : UNTOUCHED;
  }
}
