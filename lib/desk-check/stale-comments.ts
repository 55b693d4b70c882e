import { readDeclaration } from "./c/declarations";
import { inside, isMacroName, splitAt, type Token } from "./c/tokens";
import type { Evidence } from "./measurement";
import type { Fragment, SeriesCode } from "./series-code";

/** A comment may tell history on purpose. */
const TELLS_HISTORY = /\b(?:formerly|previously|used to be|no longer|removed|renamed|obsolete|deprecated)\b/i;

function definedNames({ statements, directives, code, lines }: Fragment): Token[] {
  const functions = statements.flatMap(({ kind, tokens }) => {
    if (kind !== "function" && tokens[0]?.column !== 0) return [];
    const isDefinition = kind === "function";
    return readDeclaration(tokens)
      .filter((declared) => isDefinition || (declared.kind !== "function" && declared.type.startsWith("const ")))
      .map(({ name }) => name);
  });
  const macros = directives.flatMap(({ name, tokens }) => (name === "define" ? tokens.slice(0, 1) : []));
  const enumBodies = code.flatMap(({ text }, index) => {
    const brace = [index + 1, index + 2].find((at) => text === "enum" && code[at]?.text === "{");
    return brace === undefined ? [] : [inside(code, brace)];
  });
  // The hunk may begin inside an enum, which its heading then names.
  const firstBrace = code.findIndex(({ text }) => text === "}" || text === "{");
  if (/^(?:typedef )?enum\b[^(]*$/.test(lines[0]?.heading ?? "") && code[firstBrace]?.text !== "{")
    enumBodies.push(code.slice(0, firstBrace < 0 ? undefined : firstBrace));
  const enumerators = enumBodies.flatMap((body) => splitAt(body, ",").flatMap((entry) => entry.slice(0, 1)));
  return [...functions, ...macros, ...enumerators].filter(({ kind }) => kind === "word");
}

/** Functions and constants whose definition is on a removed line. */
export function removedDefinitions(removals: Fragment[]): Set<string> {
  const removed = removals.flatMap(definedNames).filter(({ line }) => line.place.removed);
  return new Set(removed.map(({ text }) => text));
}

export function findStaleComments({ files, removals }: SeriesCode): Evidence[] {
  const gone = removedDefinitions(removals);
  if (gone.size === 0) return [];
  const fragments = files.flatMap((file) => file.fragments);
  for (const { code, directives } of fragments) {
    for (const tokens of [code, ...directives.map((directive) => directive.tokens)]) {
      for (const { text } of tokens) gone.delete(text);
    }
  }
  return fragments.flatMap(({ comments }) =>
    comments.flatMap(({ text, line }) => {
      if (TELLS_HISTORY.test(text)) return [];
      // A plain word, such as "reset", names a function only when it is written as a call.
      const named = [...text.matchAll(/\b([A-Za-z_]\w*)(\(\))?/g)].find(
        ([, name = "", call]) =>
          gone.has(name) && (call || name.includes("_") || (isMacroName(name) && name.length > 4)),
      );
      return named ? [{ ...line.place, message: `This comment names ${named[0]}, which the series removes.` }] : [];
    }),
  );
}
