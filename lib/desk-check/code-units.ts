import { readDeclaration } from "./c/declarations";
import type { Statement } from "./c/statements";
import type { Token } from "./c/tokens";
import type { Fragment } from "./series-code";

/** One statement, or the head of a compound one. Layout, braces and comments play no part in it. */
export type CodeUnit = {
  /** The same for units that differ only in names, numbers and strings. */
  shape: number;
  tokens: Token[];
  fragment: Fragment;
  /** Units of one passage follow each other in a file. */
  passage: number;
  routine: string | null;
  role: "head" | "declaration" | "control" | "action";
};

const CONTROL = new Set("if else for while do switch case default return goto break continue sizeof".split(" "));
/** So that a copy with `unsigned int` for `u32` keeps its shape. */
const TYPE_FILLER = new Set("static inline const struct union enum unsigned signed".split(" "));
/** More unchanged statements than this between two added ones end a passage. */
const MAX_UNCHANGED = 3;

export function isName({ kind, text }: Token): boolean {
  return kind === "word" && !CONTROL.has(text) && !TYPE_FILLER.has(text);
}

export class UnitReader {
  private readonly shapes = new Map<string, number>();
  private passage = 0;

  private shapeOf(tokens: Token[]): number {
    let key = "";
    for (const { kind, text } of tokens) {
      if (kind === "punctuation" || CONTROL.has(text)) key += text;
      else if (!TYPE_FILLER.has(text) && (kind !== "string" || !key.endsWith('"')))
        key += kind === "string" ? '"' : "$";
    }
    if (!this.shapes.has(key)) this.shapes.set(key, this.shapes.size);
    return this.shapes.get(key) ?? 0;
  }

  /** The executable code that has a wanted token. Types, tables, prototypes and macros are left out. */
  read(fragments: Fragment[], isWanted: (token: Token) => boolean): CodeUnit[] {
    const units: CodeUnit[] = [];
    for (const fragment of fragments) {
      let unchanged = 0;
      this.passage++;
      const visit = (statement: Statement, enclosing: string | null, isOutermost: boolean): void => {
        const { kind, tokens, children } = statement;
        const declared = kind === "simple" || kind === "function" ? readDeclaration(tokens)[0] : undefined;
        const routine = kind === "function" ? (declared?.name.text ?? null) : enclosing;
        const isData = kind === "simple" && ((isOutermost && tokens[0]?.column === 0) || isTable(tokens));
        if (tokens.length > 1 && kind !== "opaque" && !isData) {
          unchanged = tokens.some(isWanted) ? 0 : unchanged + 1;
          if (unchanged > MAX_UNCHANGED) this.passage++;
          const role = roleOf(statement, declared !== undefined);
          if (unchanged === 0)
            units.push({ shape: this.shapeOf(tokens), tokens, fragment, passage: this.passage, routine, role });
        }
        for (const child of children) visit(child, routine, false);
      };
      for (const statement of fragment.statements) visit(statement, null, true);
    }
    return units;
  }
}

function isTable(tokens: Token[]): boolean {
  return tokens.some(({ text, span }, index) => text === "{" && span > 8 && tokens[index - 1]?.text !== "(");
}

function roleOf({ kind, tokens }: Statement, declares: boolean): CodeUnit["role"] {
  if (kind === "function") return "head";
  if (declares) return "declaration";
  return kind === "simple" || tokens[0]?.text === "case" ? "action" : "control";
}
