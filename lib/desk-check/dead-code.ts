import { countOf } from "@/lib/text/count";
import { type Declared, readDeclaration } from "./c/declarations";
import { conditionOf, hasWayIn, neverFinishes, ValueTracker } from "./c/flow";
import { firstToken, type StatementList, statementLists, walk } from "./c/statements";
import { disablesCode, isMacroName, splitAt, type Token } from "./c/tokens";
import type { Evidence, Measurement } from "./measurement";
import type { CodeFile, Fragment, SeriesCode } from "./series-code";
import { findUnusedStatics, removedNames, wordsOf } from "./unused-statics";

/** Their value outlives the function, or is read when they go out of scope. */
const OBSERVED = /^(?:static|extern|register|__free|__cleanup|cleanup|asm)$/;

const MAX_STATEMENTS_FOLLOWED = 300;

function at(token: Token, message: string): Evidence {
  return { ...token.line.place, message };
}

/** Each patch has its own line numbers. */
function lineOf({ line: { place } }: Token, seenFrom: Token): string {
  const isOtherPatch = place.patch !== null && place.patch !== seenFrom.line.place.patch;
  return `line ${place.line}${isOtherPatch ? ` in patch ${place.patch}` : ""}`;
}

/** For each word, the file's macros whose bodies hold it. */
function macrosByWord({ fragments }: CodeFile): Map<string, Set<string>> {
  const macros = new Map<string, Set<string>>();
  for (const { name, tokens } of fragments.flatMap(({ directives }) => directives)) {
    const [macro, ...body] = tokens;
    if (name !== "define" || !macro) continue;
    for (const { text } of body) macros.set(text, (macros.get(text) ?? new Set()).add(macro.text));
  }
  return macros;
}

function isPlainLocal({ kind, marks, type }: Declared): boolean {
  return kind === "variable" && !type.includes("volatile") && !marks.some((mark) => OBSERVED.test(mark));
}

function findDeadInitialisers({ list, block }: StatementList, macros: Map<string, Set<string>>): Evidence[] {
  const evidence: Evidence[] = [];
  const notYetMentioned = new Set<string>();
  const follow = (name: Token, next: number): void => {
    const hiding = [macros.get(name.text), macros.get("goto")].filter((found) => found !== undefined);
    const rest = list.slice(next, next + MAX_STATEMENTS_FOLLOWED);
    const endsScope = Boolean(block?.end) && next + rest.length === list.length;
    const overwrite = new ValueTracker(name.text, hiding, rest, endsScope).overwrittenAt();
    if (!overwrite || !(name.line.added || overwrite.line.added)) return;
    evidence.push(
      at(name, `The initial value of ${name.text} is never read: ${lineOf(overwrite, name)} overwrites it.`),
    );
  };
  list.forEach((statement, index) => {
    const { kind, tokens } = statement;
    const [first, second] = tokens;
    const inFunction = block !== null || first?.column !== 0;
    const declared = kind === "simple" && inFunction ? readDeclaration(tokens) : [];
    const timesIn = (name: string): number => tokens.filter(({ text }) => text === name).length;
    // `int x; x = 0;` initialises x as well.
    if (first && second?.text === "=" && notYetMentioned.has(first.text) && timesIn(first.text) === 1)
      follow(first, index + 1);
    if (notYetMentioned.size > 0) {
      walk([statement], (inner) => {
        for (const { text } of inner.tokens) notYetMentioned.delete(text);
      });
    }
    if (kind === "leave" || kind === "opaque" || kind === "label") notYetMentioned.clear();
    const read = new Set(declared.flatMap(({ initialiser }) => initialiser?.map(({ text }) => text) ?? []));
    for (const { name, initialiser } of declared.filter(isPlainLocal)) {
      if (read.has(name.text)) continue;
      if (initialiser) follow(name, index + 1);
      else notYetMentioned.add(name.text);
    }
  });
  return evidence;
}

function findUnreachable({ list, block }: StatementList): Evidence[] {
  return list.flatMap((statement, index) => {
    const before = list[index - 1];
    const [start, jump] = [firstToken(statement), before && firstToken(before)];
    if (!before || !start || !jump || !neverFinishes(before)) return [];
    if (!(start.line.added || jump.line.added || before.end?.line.added)) return [];
    if (statement.kind === "leave" || statement.kind === "function" || hasWayIn(statement)) return [];
    // A macro may expand to a label, and a declaration does nothing.
    if (start.text === ";" || start.text === "else" || (isMacroName(start.text) && statement.kind === "loop"))
      return [];
    if (readDeclaration(statement.tokens).some(({ initialiser }) => !initialiser)) return [];
    // The jump may be the body of an `if` that is out of sight or under #ifdef. Only indentation can tell.
    const mayBeGuarded = index === 1 ? block === null : list[index - 2]?.kind === "opaque";
    if (mayBeGuarded && (start.column !== jump.column || before.kind === "block")) return [];
    const cause = before.kind === "simple" ? `the ${jump.text}` : "every path through the statement";
    const verb = before.kind === "simple" ? "comes first" : "leaves before it";
    return [at(start, `This statement is never reached: ${cause} on ${lineOf(jump, start)} ${verb}.`)];
  });
}

/** Only when the name stands nowhere else in the file or in a macro, so that no scopes need to be told apart. */
function findUnusedLocals({ fragments }: CodeFile, mayBeUsed: ReadonlySet<string>): Evidence[] {
  const mentions = new Map<string, number>();
  for (const { text } of fragments.flatMap(wordsOf)) mentions.set(text, (mentions.get(text) ?? 0) + 1);
  const lists = fragments.flatMap(({ statements }) => statementLists(statements));
  return lists.flatMap(({ list, block }) =>
    list
      .flatMap(({ kind, tokens }) =>
        kind === "simple" && tokens[0]?.line.added && tokens[0].column > 0 ? readDeclaration(tokens) : [],
      )
      // Without its block in sight or an initialiser, it could be a structure's member.
      .filter((declared) => isPlainLocal(declared) && (block !== null || declared.initialiser !== null))
      .filter(({ name: { text } }) => mentions.get(text) === 1 && !mayBeUsed.has(text))
      .map(({ name }) => at(name, `Variable ${name.text} is added and never used.`)),
  );
}

function isNever(condition: Token[]): boolean {
  if (splitAt(condition, "||").length > 1 || splitAt(condition, "?").length > 1) return false;
  return splitAt(condition, "&&").some((part) => /^\(*(?:0|false)\)*$/.test(part.map(({ text }) => text).join("")));
}

function findDisabled({ directives, statements }: Fragment): Evidence[] {
  const evidence: Evidence[] = directives
    .filter((directive) => directive.line.added && disablesCode(directive))
    .map(({ name, line }) => ({ ...line.place, message: `#${name} 0 adds code that is never compiled.` }));
  walk(statements, (statement) => {
    const [keyword] = statement.tokens;
    const hasBody = statement.children[0]?.tokens[0]?.text !== ";";
    if (!keyword?.line.added || !/^(?:if|else|while)$/.test(keyword.text) || !hasBody) return;
    if (isNever(conditionOf(statement)))
      evidence.push(at(keyword, "The condition is always false, so its body never runs."));
  });
  return evidence;
}

export function measureDeadCode(code: SeriesCode): Measurement {
  const inFunctions = code.files.flatMap((file) => {
    const macros = macrosByWord(file);
    return file.fragments.flatMap((fragment) => [
      ...findDisabled(fragment),
      ...statementLists(fragment.statements).flatMap((list) => [
        ...findDeadInitialisers(list, macros),
        ...findUnreachable(list),
      ]),
    ]);
  });
  const inMacros = code.files.flatMap((file) => [...macrosByWord(file).keys()]);
  const mayBeUsed = new Set([...removedNames(code.removals), ...inMacros]);
  const unused = [...findUnusedStatics(code), ...code.files.flatMap((file) => findUnusedLocals(file, mayBeUsed))];
  const evidence = [...unused, ...inFunctions];
  // A missing patch may use them, so together they count once: enough to warn, never to return.
  const deadCode = inFunctions.length + (code.input.complete ? unused.length : Math.min(unused.length, 1));
  const summary = evidence.length > 0 ? `${countOf(evidence.length, "piece")} of dead code.` : "No dead code found.";
  return { summary, metrics: { deadCode }, evidence };
}
