/** Something that a commit message says its patch does to a named piece of code. */
export type MessageClaim = {
  action: "adds" | "removes" | "renames" | "renames to";
  name: string;
  /** The word after the name is not one that ends a noun phrase, so the name may only describe the real object. */
  modifies: boolean;
  /** The sentence speaks of the series, so any of its patches may bear it out. */
  ofSeries: boolean;
  line: number;
};

type Word = { text: string; lower: string; line: number };

const wordSet = (words: string): Set<string> => new Set(words.split(" "));

const VERBS: [MessageClaim["action"] | "replaces", RegExp][] = [
  [
    "adds",
    /^(?:add(?:s|ed|ing)?|(?:introduc|defin|creat|provid|declar)(?:e|es|ed|ing)|(?:implement|export)(?:s|ed|ing)?)$/,
  ],
  ["removes", /^(?:(?:remov|delet|eliminat|retir)(?:e|es|ed|ing)|drop(?:s|ped|ping)?|kills?|rid)$/],
  ["renames", /^renam(?:e|es|ed|ing)$/],
  ["replaces", /^replac(?:e|es|ed|ing)$/],
];
/** What may stand before a verb whose subject is the patch. */
const LEAD_IN = wordSet(
  "also and then so thus therefore hence additionally finally first second next lastly now further furthermore instead " +
    "simply just let's lets let us we i it this the patch commit change series while at here there in addition please",
);
const DETERMINERS = wordSet("a an the new two three four both of its their our some another");
/** Kinds of named thing, which may come before or after the name. */
const KINDS =
  /^(?:helper|function|routine|wrapper|macro|constant|define|definition|flag|field|member|variable|parameter|argument|attribute|callback|hook|enum|value|struct|structure|type|symbol|option|ioctl|command|counter|api|method|op|bit|limit|kfunc|table|array|lock|mutex|tracepoint|sysctl|accessor|stub|declaration|prototype|label)s?$/;
/** After these the name is where or why something happens, and no longer the verb's object. */
const BREAKS = wordSet(
  "to from in into for on at of by with without that which when where while as so if and or but after before around " +
    "under since because via using like than between inside within instead is are was were it this not over through",
);
/** The sentence is about another commit, another time, or what might be. */
const NOT_THIS_PATCH =
  /\b(?:commit [0-9a-f]{7}|[0-9a-f]{12}\b|(?:later|next|future|follow(?:ing|-?up)|subsequent|previous|earlier|prior|separate|upcoming|preceding|last) (?:patch|commit|change|series|version|work)|in the future|could|would|might|originally|previously|v\d+\b)/i;

function isCodeName({ text }: Word, before: Word | undefined): boolean {
  if (/^(?:struct|enum|union)$/.test(before?.text ?? "") && /^\w+_\w+$/.test(text)) return true;
  return /^[A-Za-z_]\w*\(\)$/.test(text) || /^_*[A-Za-z][A-Za-z\d]*(?:_+[A-Za-z\d]+)+$/.test(text);
}

/** Prose only: quoted output, code and change logs make no claims. */
function sentencesOf(message: string): Word[][] {
  const sentences: Word[][] = [[]];
  for (const [index, line] of message.split("\n").entries()) {
    if (index > 0 && /^\W*(?:change(?:s|log)\b.*|v\d+\b.*):\s*$|^\W*v\d+\s*(?:->|:)/i.test(line)) break;
    const bullet = /^\s*(?:[-*+o•]|\(?\d+[.)])\s+/.exec(line);
    const isProse = /\S/.test(line) && !/^(?:\t|\s*[>[#$|])|[{}]\s*$|\);\s*$/.test(line);
    if (bullet || !isProse) sentences.push([]);
    if (!isProse) continue;
    const prose = line.slice(bullet?.[0].length ?? 0, 2000).replace(/[`"“”]|\B'|'\B/g, "");
    for (const [text] of prose.matchAll(
      /[\w*{][\w*{}'/-]*(?:(?:\.|->|::)[\w*{}/-]+)*(?:\(\w*\)[\w/()-]*)?|[.,;:!?()]/g,
    )) {
      if (/^[.;!?]$/.test(text)) sentences.push([]);
      else
        sentences
          .at(-1)
          ?.push({ text: text.replace(/^(\w+)\(\w+\)$/, "$1()"), lower: text.toLowerCase(), line: index + 1 });
    }
  }
  return sentences.filter((words) => words.length < 200);
}

function isElsewhere(words: Word[]): boolean {
  return NOT_THIS_PATCH.test(words.map(({ text }) => text).join(" "));
}

/** True for "Add", "Also add", "This patch adds", "To fix it, add", "Fix it by adding" and "Move x and add". */
function speaksOfPatch(words: Word[], verb: number): boolean {
  const { lower } = words[verb] as Word;
  let start = verb - (lower === "rid" ? 1 : 0);
  while (LEAD_IN.has(words[start - 1]?.lower ?? "")) start--;
  const [opening = "", leadIn = ""] = [0, start].map((from) =>
    words
      .slice(from, verb)
      .map((word) => word.lower)
      .join(" "),
  );
  if (lower.endsWith("ing")) return /^(?:fix|solve|address|avoid|do|resolve|this)\b.* by$/.test(opening);
  if (/\bthis (?:patch|commit|change|series)\b/.test(leadIn)) return true;
  if (/\bthe$/.test(leadIn)) return false;
  if (start === 0) return true;
  if (/(?:s|ed)$/.test(lower)) return /^and\b/.test(leadIn) && /^th(?:is|e) (?:patch|commit|change)/.test(opening);
  return /^[,:]$/.test(words[start - 1]?.text ?? "") || /^(?:and|so|then)\b/.test(leadIn);
}

type Found = { word: Word; modifies: boolean };

/** The names that are the object of the verb before `start`: "a new helper, foo()", "the A_B and C_D flags". */
function readObjects(words: Word[], start: number): { names: Found[]; end: number } {
  const names: Found[] = [];
  let describing = 0;
  let index = start;
  for (let word = words[index]; word; word = words[++index]) {
    const [before, next] = [words[index - 1], words[index + 1]];
    if (isCodeName(word, before)) {
      const ends = !next || /^[,:()]$/.test(next.text) || BREAKS.has(next.lower) || KINDS.test(next.lower);
      names.push({ word, modifies: !ends });
      while (KINDS.test(words[index + 1]?.lower ?? "")) index++;
      const joiners = words.slice(index + 1, index + 3).filter(({ lower }) => lower === "," || lower === "and");
      if (!/^(?:,|and)$/.test(words[index + 1]?.lower ?? "")) return { names, end: index + 1 };
      index += joiners.length;
      describing = 0;
    } else if (DETERMINERS.has(word.lower) && (word.lower !== "of" || before?.lower === "rid")) continue;
    else if (/^[,:(]$/.test(word.text) && KINDS.test(before?.lower ?? "")) continue;
    else if (KINDS.test(word.lower) || /^(?:called|named)$/.test(word.lower)) continue;
    else if (BREAKS.has(word.lower) || /^\W/.test(word.text) || names.length > 0 || ++describing > 4) break;
  }
  return { names, end: index };
}

/** "FOO_MAX is added", "foo() is renamed to bar()". The past tense would be history. */
function passiveSubject(words: Word[], verb: number): Found[] {
  const isAboutRunTime = words.slice(verb).some(({ lower }) => /^(?:by|when|if|in|from)$/.test(lower));
  if (!/^(?:added|introduced|removed|deleted|renamed|dropped)$/.test(words[verb]?.lower ?? "") || isAboutRunTime)
    return [];
  const before = words.slice(0, verb).filter(({ lower }) => !/^(?:also|now|therefore|thus)$/.test(lower));
  if (!/^(?:is|are)$/.test(before.pop()?.lower ?? "") || isElsewhere(words)) return [];
  const { names, end } = readObjects(before, 0);
  return end >= before.length ? names : [];
}

/** Such a name is only held against the patch when it is nowhere in the diff. */
function loosely(found: Found[]): Found[] {
  return found.map(({ word }) => ({ word, modifies: true }));
}

type Said = [MessageClaim["action"], Found[]];

/** "a() to b()", and the further pairs of "a() to b() and c() to d()". */
function readRenames(words: Word[], sources: Found[], end: number): Said[] {
  const hasTarget = /^(?:to|as|into|with|by)$/.test(words[end]?.lower ?? "");
  const targets = hasTarget ? readObjects(words, end + 1) : { names: [], end };
  const goesOn = targets.names.length > sources.length && sources.length > 0 && words[targets.end]?.lower === "to";
  const next = goesOn ? targets.names.splice(-1) : [];
  return [
    ["renames", sources],
    ["renames to", targets.names],
    ...(goesOn ? readRenames(words, next, targets.end) : []),
  ];
}

function saidAt(words: Word[], verb: number): Said[] {
  const action = VERBS.find(([, pattern]) => pattern.test(words[verb]?.lower ?? ""))?.[0];
  if (!action || isElsewhere(words.slice(0, verb))) return [];
  const isActive = speaksOfPatch(words, verb);
  const { names, end } = isActive
    ? readObjects(words, verb + 1)
    : { names: passiveSubject(words, verb), end: verb + 1 };
  if ((!isActive && names.length === 0) || (words[end]?.lower === "in" && isElsewhere(words.slice(end, end + 4))))
    return [];
  if (
    names.length === 0 &&
    words[end - 1]?.lower === "support" &&
    words[end]?.lower === "for" &&
    /^(?:adds|removes)$/.test(action)
  )
    return [[action === "adds" ? "adds" : "removes", loosely(readObjects(words, end + 1).names)]];
  if (action === "adds" || action === "removes") return [[action, names]];
  const renames = readRenames(words, names, end);
  if (action === "renames") return renames;
  // What is replaced is often named by what it does.
  return renames.map(([side, found]) => [side === "renames" ? "removes" : "adds", loosely(found)]);
}

/** "The new FOO_MAX limit applies to…" says that it is added, though perhaps by another patch of the series. */
function calledNew(words: Word[], index: number): Found[] {
  const isNew = words[index]?.lower === "new" && /^(?:the|a)$/.test(words[index - 1]?.lower ?? "");
  if (!isNew || index > 1 || isElsewhere(words)) return [];
  return loosely(readObjects(words, index + 1).names);
}

export function readClaims(message: string): MessageClaim[] {
  return sentencesOf(message).flatMap((words) => {
    const namesSeries = words.some(({ lower }) => /^(?:series|patchset|patches)$/.test(lower));
    const claims = ([action, found]: Said, ofSeries: boolean): MessageClaim[] =>
      found.map(({ word, modifies }) => ({ action, name: word.text, modifies, ofSeries, line: word.line }));
    return words.flatMap((_, index) => [
      ...saidAt(words, index).flatMap((said) => claims(said, namesSeries)),
      ...claims(["adds", calledNew(words, index)], true),
    ]);
  });
}
