import { inside, splitAt, type Token } from "./tokens";

export type Declared = {
  name: Token;
  kind: "variable" | "array" | "function";
  /** Spelled one way, as in "const struct sk_buff *": a function's result, an array's element. "" when unknown. */
  type: string;
  /** Storage classes and attributes: "static", "inline", "__maybe_unused". */
  marks: string[];
  initialiser: Token[] | null;
  parameters: Token[];
};

const STORAGE = /^(?:static|extern|inline|register|typedef|noinline|notrace|asmlinkage|noinline_for_stack)$/;
const QUALIFIER = /^(?:const|volatile|__user|__iomem|__rcu|__percpu|__force)$/;
const BUILT_IN = /^(?:void|char|short|int|long|float|double|signed|unsigned)$/;
const TAG = /^(?:struct|union|enum)$/;
const NOT_A_TYPE = /^(?:return|goto|else|do|case|break|continue|sizeof|if|for|while|switch|asm|__asm__)$/;
/** Most words with two underscores are attributes; these are types. */
const UNDERSCORED_TYPE = /^__(?:[us]\d+|[lb]e\d+|w?sum\d*|\w+_t|auto_type|int128|aligned_u64)$/;

function isAttribute(word: string): boolean {
  return word.startsWith("__") && !UNDERSCORED_TYPE.test(word) && !QUALIFIER.test(word);
}

type BaseType = { words: string[]; marks: string[]; length: number };

function readBaseType(tokens: Token[]): BaseType | null {
  const [words, marks]: [string[], string[]] = [[], []];
  let named = false;
  let index = 0;
  for (let token = tokens[0]; token?.kind === "word"; token = tokens[++index]) {
    const { text } = token;
    const next = tokens[index + 1];
    if (NOT_A_TYPE.test(text)) return null;
    if (STORAGE.test(text)) marks.push(text);
    else if (QUALIFIER.test(text)) words.push(text);
    else if (TAG.test(text)) {
      words.push(text, next?.kind === "word" ? (tokens[++index]?.text ?? "") : "?");
      if (tokens[index + 1]?.text === "{") index += (tokens[index + 1]?.span || tokens.length) + 1;
      named = true;
    } else if (isAttribute(text)) {
      const end = next?.text === "(" ? index + 1 + next.span : index;
      // A name may have underscores too; it is followed by no other name.
      const after = tokens[end + 1];
      if (named && after?.text !== "*" && (after?.kind !== "word" || (end > index && isAttribute(after.text)))) break;
      for (const part of tokens.slice(index, end + 1)) marks.push(part.text);
      index = end;
    } else if (BUILT_IN.test(text) || !named) {
      words.push(text);
      named = true;
    } else break;
  }
  return named ? { words, marks, length: index } : null;
}

function spell(words: string[], stars: number): string {
  const base = words
    .join(" ")
    .replace(/\b(long|short) int\b/, "$1")
    .replace(/\bunsigned$/, "unsigned int");
  return base.includes("?") ? "" : `${base}${stars > 0 ? ` ${"*".repeat(stars)}` : ""}`;
}

function readDeclarator(tokens: Token[], base: BaseType): Declared | null {
  const [left = [], ...right] = splitAt(tokens, "=");
  const marks = [...base.marks];
  let [index, stars] = [0, 0];
  for (let token = left[0]; token; token = left[++index]) {
    const isPrefix = QUALIFIER.test(token.text) || (isAttribute(token.text) && left[index + 1]?.kind === "word");
    if (token.text === "*") stars++;
    else if (isPrefix) marks.push(token.text);
    else break;
  }
  const isFunctionPointer = left[index]?.text === "(" && left[index + 1]?.text === "*";
  const name = isFunctionPointer ? inside(left, index).find(({ kind }) => kind === "word") : left[index];
  if (name?.kind !== "word") return null;
  const after = left[index + 1];
  if (isFunctionPointer && left[index + (left[index]?.span ?? 0) + 1]?.text !== "(") return null;
  if (!isFunctionPointer && after && after.kind !== "word" && !"([:".includes(after.text)) return null;
  for (let rest = index + 1 + (after?.span ?? 0); rest < left.length; rest++) marks.push(left[rest]?.text ?? "");
  const kind = after?.text === "(" ? "function" : after?.text === "[" ? "array" : "variable";
  const isNested = kind === "array" && left[index + 2 + (after?.span ?? 0)]?.text === "[";
  return {
    name,
    kind,
    type: isFunctionPointer || isNested || after?.text === ":" ? "" : spell(base.words, stars),
    marks,
    initialiser: right.length > 0 ? tokens.slice(left.length + 1) : null,
    parameters: kind === "function" ? inside(left, index + 1) : [],
  };
}

/** What a statement, a function's head or a parameter declares; nothing when it is not a declaration. */
export function readDeclaration(tokens: Token[]): Declared[] {
  const second = tokens[1];
  // Most statements are calls and assignments, which their second token gives away.
  const isExpression = second?.kind === "punctuation" && !"*({".includes(second.text);
  const isCall = second?.text === "(" && tokens[2]?.text !== "*" && !tokens[0]?.text.startsWith("__");
  const base = isExpression || isCall ? null : readBaseType(tokens);
  if (!base) return [];
  const rest = tokens.slice(base.length, tokens.at(-1)?.text === ";" ? -1 : undefined);
  const [first, ...others] = splitAt(rest, ",").map((part) => readDeclarator(part, base));
  return first ? [first, ...others.filter((declared) => declared !== null)] : [];
}

export function readParameters({ parameters }: Declared): Declared[] {
  return splitAt(parameters, ",").flatMap(readDeclaration);
}

/** The type that the tokens name, as in a cast; null when they are anything else. */
export function readTypeName(tokens: Token[]): string | null {
  const base = readBaseType(tokens);
  const rest = tokens.slice(base?.length);
  if (!base || rest.some(({ text }) => text !== "*")) return null;
  return spell(base.words, rest.length) || null;
}

/** The members of a structure or union that the tokens define. */
export function readRecord(tokens: Token[]): { type: string; members: Declared[] } | null {
  const [keyword, tag, brace] = tokens;
  if ((keyword?.text !== "struct" && keyword?.text !== "union") || brace?.text !== "{") return null;
  return { type: `${keyword.text} ${tag?.text}`, members: splitAt(inside(tokens, 2), ";").flatMap(readDeclaration) };
}

const DEFINING_MACRO =
  /^(?:DEFINE_(?:MUTEX|(?:RAW_)?SPINLOCK|RWLOCK|SEQLOCK|SEMAPHORE|IDA|IDR|XARRAY\w*|HASHTABLE|TIMER|RATELIMIT_STATE|STATIC_KEY_(?:TRUE|FALSE))|DECLARE_(?:RWSEM|BITMAP|COMPLETION|WAIT_QUEUE_HEAD|(?:DELAYED_)?WORK)|[HL]?LIST_HEAD)$/;

/** The variable of `static DEFINE_MUTEX(name);` and its like. */
export function readStaticMacroVariable(tokens: Token[]): Token | undefined {
  const macro = tokens[0]?.text === "static" && tokens[2]?.text === "(" ? (tokens[1]?.text ?? "") : "";
  if (macro.startsWith("DEFINE_PER_CPU")) return splitAt(inside(tokens, 2), ",")[1]?.[0];
  return DEFINING_MACRO.test(macro) ? tokens[3] : undefined;
}
