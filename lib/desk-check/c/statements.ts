import type { Token } from "./tokens";

/**
 * Just enough of C's grammar to follow control flow in a fragment that may begin and end anywhere.
 *
 * - simple: an expression, declaration or jump, with its semicolon.
 * - choice: an if with all its else branches, which are the children; each is a `branch` with its own head.
 * - opaque: a preprocessor conditional, or something cut off or not understood. Nothing is claimed across it.
 * - leave: the closing brace of a block whose opening is out of sight.
 */
export type Statement = {
  kind: "simple" | "block" | "choice" | "branch" | "loop" | "switch" | "function" | "label" | "opaque" | "leave";
  /** Its own tokens: all of a simple statement, the head of a compound one. */
  tokens: Token[];
  children: Statement[];
  /** Its last token, or null when its end is out of sight. */
  end: Token | null;
};

/** Deeper nesting is left unread, which bounds the recursion here and in every gate. */
const MAX_DEPTH = 100;
const TYPE_OPENERS = new Set(["struct", "union", "enum"]);
const STATEMENT_KEYWORDS = new Set(["if", "else", "for", "while", "do", "switch", "case", "return", "goto", "break"]);

function leaf(kind: Statement["kind"], tokens: Token[]): Statement {
  return { kind, tokens, children: [], end: tokens.at(-1) ?? null };
}

function beginsDefinition({ text, column }: Token): boolean {
  return text === "static" && column === 0;
}

class Parser {
  private position = 0;

  constructor(private readonly tokens: Token[]) {}

  private text(ahead = 0): string | undefined {
    return this.tokens[this.position + ahead]?.text;
  }

  private take(count: number): Token[] {
    this.position += count;
    return this.tokens.slice(this.position - count, this.position);
  }

  /** A keyword and its parenthesis, or all that is left when that does not close. */
  private takeHead(keywords = 1): Token[] {
    const open = this.tokens[this.position + keywords];
    if (open?.text !== "(") return this.take(keywords);
    return this.take(open.span ? keywords + open.span + 1 : this.tokens.length - this.position);
  }

  all(): Statement[] {
    const statements = this.list(0);
    while (this.position < this.tokens.length) {
      statements.push(leaf("leave", this.take(1)));
      for (const statement of this.list(0)) statements.push(statement);
    }
    return statements;
  }

  private list(depth: number): Statement[] {
    const statements: Statement[] = [];
    while (this.position < this.tokens.length && this.text() !== "}") statements.push(this.statement(depth));
    return statements;
  }

  private withBody(kind: Statement["kind"], tokens: Token[], depth: number): Statement {
    while (this.tokens[this.position]?.kind === "conditional") this.position++;
    if (this.text() === undefined || this.text() === "}") return { kind, tokens, children: [], end: null };
    const body = this.statement(depth + 1);
    return { kind, tokens, children: [body], end: body.end };
  }

  private statement(depth: number): Statement {
    const first = this.tokens[this.position];
    if (first?.kind === "conditional") return leaf("opaque", this.take(1));
    if (depth > MAX_DEPTH) return leaf("opaque", this.take((first?.span ?? 0) + 1));
    switch (first?.text) {
      case "{": {
        const tokens = this.take(1);
        const children = this.list(depth + 1);
        return { kind: "block", tokens, children, end: this.text() === "}" ? (this.take(1)[0] ?? null) : null };
      }
      case "if":
      case "else":
        return this.choice(depth);
      case "for":
      case "while":
        return this.withBody("loop", this.takeHead(), depth);
      case "switch":
        return this.withBody("switch", this.takeHead(), depth);
      case "do": {
        const loop = this.withBody("loop", this.take(1), depth);
        if (this.text() !== "while") return loop;
        const tokens = [...loop.tokens, ...this.takeHead(), ...(this.text() === ";" ? this.take(1) : [])];
        return { ...loop, tokens, end: tokens.at(-1) ?? null };
      }
      default:
        return this.plain(depth);
    }
  }

  private choice(depth: number): Statement {
    const children: Statement[] = [];
    do {
      const isLast = this.text() === "else" && this.text(1) !== "if";
      const head = isLast ? this.take(1) : this.takeHead(this.text() === "else" ? 2 : 1);
      children.push(this.withBody("branch", head, depth));
      if (isLast) break;
    } while (this.text() === "else");
    return { kind: "choice", tokens: [], children, end: children.at(-1)?.end ?? null };
  }

  /** A bracket that never closes, because of the hunk's end or of #ifdef, hides no more than its own definition. */
  private unclosed(known: number): Statement {
    let end = this.position + known;
    while (end < this.tokens.length && !beginsDefinition(this.tokens[end] as Token)) end++;
    return { ...leaf("opaque", this.take(end - this.position)), end: null };
  }

  /** Anything that opens with no keyword: the token that ends it tells what it was. */
  private plain(depth: number): Statement {
    const first = this.tokens[this.position] as Token;
    let [assigns, calls, asks] = [first.text === "return", false, false];
    let cut = first.text === "," || first.text === ".";
    for (let length = 0; ; length++) {
      const token = this.tokens[this.position + length];
      const [previous, next] = [this.text(length - 1), this.tokens[this.position + length + 1]];
      if (!token) return { ...leaf("opaque", this.take(length)), end: null };
      const beginsAnother = STATEMENT_KEYWORDS.has(token.text) || (beginsDefinition(token) && length > 1);
      if (token.text === "}" || (length > 0 && beginsAnother)) return leaf("opaque", this.take(length));
      if (token.text === ";") return leaf(cut ? "opaque" : "simple", this.take(length + 1));
      if (token.text === "?") asks = true;
      if (token.text === "=") assigns = true;
      if (token.text === ":" && !asks && (length === 1 || previous === ")" || first.text === "case"))
        return leaf("label", this.take(length + 1));
      if (token.text === ")" || token.text === "]") {
        cut = true;
        // The end of a head whose start is out of sight.
        if (next?.text === "{" || next?.kind === "word")
          return this.withBody(next.column === 0 ? "function" : "branch", this.take(length + 1), depth);
      }
      const opensType = TYPE_OPENERS.has(previous ?? "") || TYPE_OPENERS.has(this.text(length - 2) ?? "");
      if (token.text === "{" && calls && !assigns && !opensType) {
        const isIterator = this.text(1) === "(" && first.column > 0;
        return this.withBody(isIterator ? "loop" : "function", this.take(length), depth);
      }
      if (token.text !== "(" && token.text !== "[" && token.text !== "{") continue;
      if (!token.span) return this.unclosed(length + 1);
      calls ||= token.text === "(";
      const isLoneMacro = length === 1 && token.text === "(" && !STATEMENT_KEYWORDS.has(first.text);
      length += token.span;
      const after = this.tokens[this.position + length + 1];
      if (isLoneMacro && after?.kind === "word" && !/^_*typeof_*$/.test(first.text)) {
        const head = this.take(length + 1);
        return first.column > 0 ? this.withBody("loop", head, depth) : leaf("opaque", head);
      }
    }
  }
}

export function parseStatements(tokens: Token[]): Statement[] {
  return new Parser(tokens).all();
}

/** Visits in source order. */
export function walk(statements: Statement[], visit: (statement: Statement) => void): void {
  for (const statement of statements) {
    visit(statement);
    walk(statement.children, visit);
  }
}

export function firstToken(statement: Statement): Token | undefined {
  return statement.tokens[0] ?? statement.children[0]?.tokens[0];
}

/** Statements that follow one another. `block` is null for those at a fragment's top, whose block is out of sight. */
export type StatementList = { list: Statement[]; block: Statement | null };

export function statementLists(statements: Statement[]): StatementList[] {
  const lists: StatementList[] = [{ list: statements, block: null }];
  walk(statements, (block) => {
    if (block.kind === "block") lists.push({ list: block.children, block });
  });
  return lists;
}
