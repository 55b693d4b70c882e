import moo from "moo";
import type { SourceLine } from "../final-files";

export type Token = {
  /** A "conditional" stands for a whole #if, #else or #endif line. */
  kind: "word" | "number" | "string" | "punctuation" | "conditional";
  text: string;
  line: SourceLine;
  /** From 0, with tabs eight wide. */
  column: number;
  /** On an opening bracket: how many tokens ahead its partner is, or 0 when that is out of sight. */
  span: number;
};

/** `tokens` are those after the directive's name. */
export type Directive = { name: string; tokens: Token[]; line: SourceLine };

/** One line's part of a comment. */
export type Comment = { text: string; line: SourceLine };

export type TokenizedC = { code: Token[]; directives: Directive[]; comments: Comment[] };

const lexer = moo.compile({
  space: /[ \t\r\f\v\u00a0]+/,
  continuation: { match: /\\[ \t]*\n/, lineBreaks: true },
  newline: { match: "\n", lineBreaks: true },
  comment: [{ match: /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/, lineBreaks: true }, { match: /\/\/.*/ }],
  string: [{ match: /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?/, lineBreaks: true }, { match: /'(?:[^'\\\n]|\\.){1,8}'/ }],
  word: /[A-Za-z_$][\w$]*/,
  number: /\.?\d[\w.]*/,
  punctuation: /->|\+\+|--|<<=?|>>=?|&&|\|\||##|\.\.\.|[-+*/%&|^<>=!]=|[^\n]/,
});

const CONDITIONAL = /^(?:if|ifdef|ifndef|elif|else|endif)$/;
const OPENER: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** A hunk may begin inside a comment, with its opening out of sight. */
function beginsInComment(source: string): boolean {
  const close = source.indexOf("*/");
  const before = source.slice(0, Math.max(close, 0));
  if (close >= 0 && !before.includes("/*") && !/\/\/.*$|^[^"]*"[^"]*$/.test(before.slice(before.lastIndexOf("\n") + 1)))
    return true;
  return /^\s*\*(?:\s|$)/.test(source) && (close < 0 ? /^\s*\*.*(?:\n\s*\*|\n?$)/.test(source) : false);
}

/** Likewise inside a macro, whose lines end in a backslash. */
function unseenOpening(source: string, firstLine: string): string {
  if (beginsInComment(source)) return "/*";
  return /^[^#]*\\\s*$/.test(firstLine) ? "#continued " : "";
}

function pairBrackets(tokens: Token[]): void {
  const open: number[] = [];
  tokens.forEach(({ kind, text }, index) => {
    if (kind !== "punctuation") return;
    if (text === "(" || text === "[" || text === "{") open.push(index);
    const top = (): Token | undefined => tokens[open.at(-1) ?? -1];
    while (text === "}" && open.length > 0 && top()?.text !== "{") open.pop();
    const opener = top();
    if (opener && opener.text === OPENER[text]) opener.span = index - (open.pop() ?? 0);
  });
}

export function disablesCode({ name, tokens }: Directive): boolean {
  const condition = tokens.map(({ text }) => text).join("");
  return (name === "if" || name === "elif") && /^\(*(?:0+[uUlL]*|false)\)*(?:$|&&(?!.*\|\|))/.test(condition);
}

/** Splits a stretch of lines into code, preprocessor lines and comments. What `#if 0` disables is not code. */
export function tokenize(lines: SourceLine[], startsFile = false): TokenizedC {
  const result: TokenizedC = { code: [], directives: [], comments: [] };
  const source = lines.map(({ text }) => text).join("\n");
  const opening = startsFile ? "" : unseenOpening(source, lines[0]?.text ?? "");
  let directive: Token[] | null = null;
  let lineHasCode = false;
  let indent = 0;
  let disabledDepth = 0;

  const endDirective = ([hash, name, ...tokens]: Token[]): void => {
    if (!hash || !name) return;
    const read = { name: name.text, tokens, line: hash.line };
    if (disabledDepth > 0 && read.name.startsWith("if")) disabledDepth++;
    else if (disabledDepth > 0 && read.name === "endif") disabledDepth--;
    else if (disabledDepth === 1 && read.name.startsWith("el")) disabledDepth = 0;
    if (disabledDepth > 0) return;
    pairBrackets(tokens);
    result.directives.push(read);
    if (CONDITIONAL.test(read.name)) result.code.push({ ...hash, kind: "conditional", text: `#${read.name}` });
    if (disablesCode(read)) disabledDepth = 1;
  };

  lexer.reset(`${opening}${source}\n`);
  for (let lexed = lexer.next(); lexed; lexed = lexer.next()) {
    const { type, text } = lexed;
    const line = lines[lexed.line - 1];
    if (!line || type === "continuation") continue;
    if (type === "space") {
      if (lexed.col === 1) indent = 7 * (text.split("\t").length - 1);
    } else if (type === "newline") {
      if (directive) endDirective(directive);
      [directive, lineHasCode, indent] = [null, false, 0];
    } else if (type === "comment") {
      for (const [offset, part] of text.split("\n").entries()) {
        result.comments.push({ text: part, line: lines[lexed.line - 1 + offset] ?? line });
      }
    } else {
      if (text === "#" && !lineHasCode) directive = [];
      lineHasCode = true;
      const token = { kind: type as Token["kind"], text, line, column: lexed.col - 1 + indent, span: 0 };
      if (directive) directive.push(token);
      else if (disabledDepth === 0) result.code.push(token);
    }
  }
  if (directive) endDirective(directive);
  pairBrackets(result.code);
  return result;
}

/** For text that has no place of its own in a diff, such as a hunk's heading. */
export function tokenizeText(text: string): Token[] {
  return tokenize([{ text, added: false, place: { patch: null, file: "", line: 0 } }], true).code;
}

/** Splits at a separator that is outside all brackets. */
export function splitAt(tokens: Token[], separator: string): Token[][] {
  const parts: Token[][] = [];
  let start = 0;
  for (let index = 0; index < tokens.length; index += (tokens[index]?.span ?? 0) + 1) {
    if (tokens[index]?.text !== separator) continue;
    parts.push(tokens.slice(start, index));
    start = index + 1;
  }
  return [...parts, tokens.slice(start)];
}

/** What stands between the bracket at `index` and its partner, or the end when that is out of sight. */
export function inside(tokens: Token[], index: number): Token[] {
  const span = tokens[index]?.span;
  return tokens.slice(index + 1, span ? index + span : undefined);
}

/** True for a word that names a variable or function, and not a member. */
export function isFreeName(tokens: Token[], index: number): boolean {
  const before = tokens[index - 1]?.text;
  return tokens[index]?.kind === "word" && before !== "." && before !== "->" && before !== "struct";
}

export function isMacroName(name: string): boolean {
  return /^[A-Z_][A-Z\d_]+$/.test(name);
}
