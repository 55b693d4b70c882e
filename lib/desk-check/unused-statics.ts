import { readDeclaration, readStaticMacroVariable } from "./c/declarations";
import { type Statement, walk } from "./c/statements";
import { isFreeName, isMacroName, type Token } from "./c/tokens";
import type { Evidence } from "./measurement";
import { type CodeFile, type Fragment, isRemoved, type SeriesCode } from "./series-code";

type Definition = { name: Token; noun: string; statement: Statement };

/** With these the linker or a loader is the user. */
const KEPT_BY_LINKER =
  /^(?:__used|used|constructor|destructor|SEC|__section|section|__ksym|__bpf_kfunc|alias|__alias)$/;
/** Macros outside functions that are known to build no names from their arguments. */
const PASTES_NOTHING = /^(?:EXPORT_|MODULE_|module_|BIT|GENMASK|ARRAY_SIZE|DEFINE_(?:MUTEX|SPINLOCK)|LIST_HEAD|sizeof)/;

export function wordsOf({ code, directives }: Fragment): Token[] {
  // A designated initialiser's `.name` and a member's `->name` are not uses.
  return [code, ...directives.map(({ tokens }) => tokens)].flatMap((tokens) =>
    tokens.filter((_, index) => isFreeName(tokens, index)),
  );
}

export function removedNames(removals: Fragment[]): Set<string> {
  return new Set(removals.flatMap(wordsOf).flatMap(({ text, line }) => (isRemoved(line) ? text : [])));
}

/** Static definitions, and the names in prototypes, which are neither definitions nor uses. */
function readStatics(file: CodeFile): { definitions: Definition[]; prototypes: Set<Token> } {
  const definitions: Definition[] = [];
  const prototypes = new Set<Token>();
  const isPublicHeader = /(?:^|\/)include\/.*\.h$/.test(file.path);
  for (const { statements } of file.fragments) {
    // In a file seen in part, an #else branch may stand in for a definition that unseen code uses.
    let inAlternative = false;
    let markedAbove = false;
    walk(statements, (statement) => {
      const { kind, tokens } = statement;
      const isExempt = inAlternative || markedAbove;
      if (tokens[0]?.kind === "conditional") inAlternative = !file.whole && /^#(?:el|ifndef)/.test(tokens[0].text);
      markedAbove = kind === "opaque" && tokens.some(({ text }) => KEPT_BY_LINKER.test(text));
      if (!tokens.slice(0, 4).some(({ text }) => text === "static") || (kind === "opaque" && statement.end)) return;
      const name = readStaticMacroVariable(tokens);
      if (name) definitions.push({ name, noun: "variable", statement });
      for (const declared of name ? [] : readDeclaration(tokens)) {
        const isFunction = declared.kind === "function";
        // An inline function in a public header is an interface, whose users may come through other trees.
        const isKept =
          isExempt || (isFunction && isPublicHeader) || declared.marks.some((mark) => KEPT_BY_LINKER.test(mark));
        if (isFunction && kind !== "function") prototypes.add(declared.name);
        else if (!isKept)
          definitions.push({ name: declared.name, noun: isFunction ? "function" : "variable", statement });
      }
    });
  }
  return { definitions, prototypes };
}

/** Words from which a macro may build a name, as DEVICE_ATTR_RO(speed) uses speed_show. */
function pastedWords(files: CodeFile[]): Set<string> {
  const words = new Set<string>();
  const add = (token: Token | undefined): void => {
    if (token?.kind === "word") words.add(token.text.replace(/^_+|_+$/g, ""));
  };
  for (const { directives, statements } of files.flatMap(({ fragments }) => fragments)) {
    for (const { tokens } of directives) {
      tokens.forEach(({ text }, index) => {
        if (text === "##") [tokens[index - 1], tokens[index + 1]].forEach(add);
      });
    }
    for (const { kind, tokens } of statements) {
      if (kind !== "opaque" && tokens[0]?.column !== 0) continue;
      tokens.forEach(({ text, column }, index) => {
        const isMacro = isMacroName(text) || (index === 0 && column === 0);
        if (!isMacro || tokens[index + 1]?.text !== "(" || PASTES_NOTHING.test(text)) return;
        tokens.slice(index + 2, index + 2 + Math.min(tokens[index + 1]?.span ?? 0, 12)).forEach(add);
      });
    }
  }
  return words;
}

function mayBePasted(name: string, words: Set<string>): boolean {
  const parts = name.split("_").slice(0, 12);
  return parts.some((_, from) =>
    parts.some((_, to) => {
      const piece = parts.slice(from, to + 1).join("_");
      return piece !== "" && piece !== name && words.has(piece);
    }),
  );
}

/** Drops what the used definitions reach, so that two functions that only call each other are both left. */
function unreached(definitions: Definition[], words: Token[], usedElsewhere: (name: string) => boolean): Set<string> {
  const names = new Set(definitions.map(({ name }) => name.text));
  const definingTokens = new Set(definitions.map(({ name }) => name));
  const owners = new Map<Token, string>();
  for (const { name, statement } of definitions) {
    walk([statement], ({ tokens }) => {
      for (const token of tokens) if (names.has(token.text) && !owners.has(token)) owners.set(token, name.text);
    });
  }
  const uses = new Map<string, string[]>([...names].map((name) => [name, []]));
  const reached = [...names].filter(usedElsewhere);
  const referred = new Set<string>();
  for (const word of words) {
    const owner = owners.get(word);
    if (!names.has(word.text) || definingTokens.has(word) || owner === word.text) continue;
    (uses.get(owner ?? "") ?? reached).push(word.text);
    referred.add(word.text);
  }
  // What only an unused function uses goes with it, and is not a second fault.
  const unreferred = [...names].filter((name) => !referred.has(name) && !usedElsewhere(name));
  const queue = [...reached, ...unreferred];
  for (const name of queue) if (names.delete(name)) for (const used of uses.get(name) ?? []) queue.push(used);
  return new Set([...unreferred, ...names]);
}

/**
 * A name that is new to the series cannot be used by code that the series leaves unchanged,
 * so for such a name the diff shows every use.
 */
export function findUnusedStatics({ input, files, removals }: SeriesCode): Evidence[] {
  const unused = input.complete ? "never used" : "not used by the patches that are here";
  const statics = files.map((file) => ({ file, ...readStatics(file), words: file.fragments.flatMap(wordsOf) }));
  const earlierNames = removedNames(removals);
  const pasted = pastedWords(files);
  const includesC = files.some(({ fragments }) =>
    fragments.some(({ directives }) =>
      directives.some(({ name, tokens }) => name === "include" && /\.c"$/.test(tokens[0]?.text ?? "")),
    ),
  );
  const mentionedIn = new Map<string, Set<CodeFile>>();
  for (const { file, words, prototypes } of statics) {
    for (const word of words) {
      if (!prototypes.has(word)) mentionedIn.set(word.text, (mentionedIn.get(word.text) ?? new Set()).add(file));
    }
  }

  return statics.flatMap(({ file, definitions, prototypes, words }) => {
    const isHeader = file.path.endsWith(".h");
    const canSee = (other: CodeFile): boolean =>
      other !== file && (isHeader || includesC || other.path.endsWith(".h") || other.path === file.path);
    const seesEveryUse = (name: string): boolean => (file.whole && !isHeader) || !earlierNames.has(name);
    const added = definitions.filter(({ name }) => name.line.added && seesEveryUse(name.text));
    const dead = unreached(
      added,
      words.filter((word) => !prototypes.has(word)),
      (name) => mayBePasted(name, pasted) || [...(mentionedIn.get(name) ?? [])].some(canSee),
    );
    return added
      .filter(({ name }) => dead.delete(name.text))
      .map(({ name, noun }) => ({
        ...name.line.place,
        message: `Static ${noun} ${name.text}${noun === "function" ? "()" : ""} is added and ${unused}.`,
      }));
  });
}
