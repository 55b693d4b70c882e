import { countOf } from "@/lib/text/count";
import { type Declared, readDeclaration, readParameters, readRecord } from "./c/declarations";
import { castAt, readOperand, type Scope } from "./c/expression-types";
import { conditionOf } from "./c/flow";
import type { Statement } from "./c/statements";
import { splitAt, type Token, tokenizeText } from "./c/tokens";
import type { Evidence, Measurement } from "./measurement";
import type { CodeFile, SeriesCode } from "./series-code";

type Names = Map<string, Declared>;

/** Casts to these change what sparse checks, so they are never needless. */
const ADDRESS_SPACE = /__(?:user|iomem|rcu|percpu|force)|volatile/;

function declare(names: Names, declarations: Declared[]): Names {
  for (const declared of declarations) {
    const earlier = names.get(declared.name.text);
    // Two types for one name come from #ifdef or from different files, and prove nothing.
    names.set(declared.name.text, earlier && earlier.type !== declared.type ? { ...declared, type: "" } : declared);
  }
  return names;
}

function fileScope({ fragments }: CodeFile): Statement[] {
  return fragments.flatMap(({ statements }) => statements.filter(({ tokens }) => tokens[0]?.column === 0));
}

function spelled(tokens: Token[]): string {
  const text = tokens.map((token) => token.text).join("");
  const call = /^\w+\(/.exec(text);
  return call && tokens[1]?.span === tokens.length - 2 ? `${call[0]})` : text.slice(0, 60);
}

function judgeCast(tokens: Token[], index: number, target: string, scope: Scope): string | null {
  const start = index + (tokens[index]?.span ?? 0) + 1;
  const { type, end } = readOperand(tokens, start, scope);
  const operand = tokens.slice(start, Math.min(end, start + 200));
  const endsExpression = /^[;,)]$/.test(tokens[end]?.text ?? ";");
  if (target === "void") {
    const name = /^\(*&?([A-Za-z_]\w*)\)*$/.exec(operand.map(({ text }) => text).join(""))?.[1];
    if (!name || !endsExpression) return null;
    return `(void)${name} only silences a warning: use ${name}, or remove it.`;
  }
  if (ADDRESS_SPACE.test(target)) return null;
  if (type === target) return `${spelled(operand)} is cast to ${target}, the type that it already has.`;
  // Elsewhere the cast may give a member access, arithmetic or a macro its type.
  const isConverted = /^(?:=|return)$/.test(tokens[index - 1]?.text ?? "") && endsExpression;
  if (type !== "void *" || !target.endsWith("*") || !isConverted) return null;
  return `${spelled(operand)} is a void *, which needs no cast to ${target}.`;
}

/** Walks one file in order, keeping track of the local variables in sight. */
class CastFinder {
  readonly evidence: Evidence[] = [];
  private locals: Names[] = [];
  private readonly scope: Scope;

  constructor(globals: Scope) {
    this.scope = {
      ...globals,
      named: (name) => this.locals.findLast((names) => names.has(name))?.get(name) ?? globals.named(name),
    };
  }

  search({ fragments }: CodeFile): Evidence[] {
    let openFunction: { name: string; names: Names } | null = null;
    for (const { statements, lines } of fragments) {
      // A hunk's heading names the function that it begins in, and often its first parameters.
      const [enclosing] = readDeclaration(tokenizeText(lines[0]?.heading ?? ""));
      const isSame: boolean = enclosing?.name.text === openFunction?.name;
      const names: Names =
        isSame && openFunction ? openFunction.names : declare(new Map(), enclosing ? readParameters(enclosing) : []);
      this.locals = [names, new Map()];
      for (const statement of statements) {
        const atMargin = statement.tokens[0]?.column === 0 && statement.tokens[0].kind !== "conditional";
        if (statement.kind === "leave") this.locals = [atMargin ? new Map() : names, new Map()];
        else if (atMargin && statement.kind === "function") this.locals = [new Map()];
        this.visit(statement);
      }
      openFunction = unfinishedFunction(statements.at(-1)) ?? (this.locals[0] === names ? openFunction : null);
    }
    return this.evidence;
  }

  private visit(statement: Statement): void {
    const { kind, tokens, children } = statement;
    if (kind === "simple") {
      for (const declared of readDeclaration(tokens)) this.locals.at(-1)?.set(declared.name.text, declared);
    }
    if (children.length > 0) this.locals.push(declare(new Map(), declaredInHead(statement)));
    tokens.forEach((token, index) => {
      const target = token.line.added && kind !== "function" ? castAt(tokens, index) : null;
      const message = target && judgeCast(tokens, index, target, this.scope);
      if (message) this.evidence.push({ ...token.line.place, message });
    });
    for (const child of children) this.visit(child);
    if (children.length > 0) this.locals.pop();
  }
}

function declaredInHead(statement: Statement): Declared[] {
  if (statement.kind === "function") return readDeclaration(statement.tokens).flatMap(readParameters);
  return statement.tokens[0]?.text === "for" ? readDeclaration(splitAt(conditionOf(statement), ";")[0] ?? []) : [];
}

/** The parameters and outermost variables of a function that goes on in a later hunk. */
function unfinishedFunction(statement: Statement | undefined): { name: string; names: Names } | null {
  const [declared] = statement?.kind === "function" && !statement.end ? readDeclaration(statement.tokens) : [];
  if (!statement || !declared) return null;
  const body = statement.children[0]?.children.filter(({ kind }) => kind === "simple") ?? [];
  const variables = [...readParameters(declared), ...body.flatMap(({ tokens }) => readDeclaration(tokens))];
  return { name: declared.name.text, names: declare(new Map(), variables) };
}

export function measureCasts({ files }: SeriesCode): Measurement {
  const shared: Names = new Map();
  const records = new Map<string, Names>();
  const ownNames = files.map((file) => {
    const statements = fileScope(file);
    const declarations = statements.flatMap(({ tokens }) => readDeclaration(tokens));
    const functions = declarations.filter(({ kind }) => kind === "function");
    declare(
      shared,
      functions.filter(({ marks }) => file.path.endsWith(".h") || !marks.includes("static")),
    );
    for (const record of statements.map(({ tokens }) => readRecord(tokens))) {
      if (record) records.set(record.type, declare(records.get(record.type) ?? new Map(), record.members));
    }
    return declare(
      new Map(),
      declarations.filter(({ marks }) => !marks.includes("typedef")),
    );
  });
  const evidence = files.flatMap((file, index) =>
    new CastFinder({
      named: (name) => ownNames[index]?.get(name) ?? shared.get(name),
      member: (record, name) => records.get(record)?.get(name),
    }).search(file),
  );
  const summary = evidence.length > 0 ? `${countOf(evidence.length, "needless cast")}.` : "No needless casts found.";
  return { summary, metrics: { casts: evidence.length }, evidence };
}
