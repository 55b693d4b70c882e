import type { GateName } from "@/lib/desk-check/measurement";

/** Seeded choices for one planted fault. `name` makes an identifier that the series does not hold. */
export type Dice = { pick: <T>(choices: readonly T[]) => T; name: () => string };

export type Fault = {
  /** Added between two functions. */
  definitions?: string;
  /** Added after a real statement inside a function. */
  statements?: string;
  /** Removed in a hunk of its own. */
  removed?: string;
  /** A paragraph for the commit message. */
  message?: string;
  /** Added as a new file at this path. */
  file?: { path: string; text: string };
};

/** `routine` is one of the series' own added functions. */
export type FaultKind = { gate: GateName; name: string; make: (dice: Dice, routine: string) => Fault };

const KEPT_WORDS =
  /^(?:if|else|for|while|do|switch|case|default|return|goto|break|continue|sizeof|static|inline|const|struct|union|enum|unsigned|signed|void|int|long|short|char|bool|[us]\d+|NULL|__\w+)$/;

function renamed(routine: string, dice: Dice, isRenamed: (word: string) => boolean): string {
  const names = new Map<string, string>();
  return routine.replace(/\b[A-Za-z_]\w*/g, (word) => {
    if (!names.has(word)) names.set(word, !KEPT_WORDS.test(word) && isRenamed(word) ? dice.name() : word);
    return names.get(word) ?? word;
  });
}

function withNewName(routine: string, dice: Dice): string {
  return routine.replace(/\w+\(/, `${dice.name()}(`);
}

/** Drops one plain statement and adds another, as a near copy does. */
function edited(routine: string, dice: Dice): string {
  const lines = routine.split("\n");
  const plain = [...lines.keys()].filter(
    (at) => /^\t\w.*;$/.test(lines[at] ?? "") && /[;{}]$|^$/.test(lines[at - 1] ?? ""),
  );
  const [dropped, followed] = [dice.pick(plain), dice.pick(plain)];
  return lines
    .flatMap((line, at) => [...(at === dropped ? [] : [line]), ...(at === followed ? [`\t${dice.name()}(1);`] : [])])
    .join("\n");
}

function inFunction(dice: Dice, parameters: string, body: string): Fault {
  return { definitions: `int ${dice.name()}(${parameters})\n{\n\t${body.replaceAll("\n", "\n\t")}\n}` };
}

function kinds(gate: GateName, makers: Record<string, FaultKind["make"]>): FaultKind[] {
  return Object.entries(makers).map(([name, make]) => ({ gate, name, make }));
}

const TYPES = ["int", "u32", "u8", "unsigned long", "size_t", "__be16", "struct sk_buff *", "const char *"];

export const FAULT_KINDS: FaultKind[] = [
  ...kinds("clones", {
    "exact copy": (dice, routine) => ({ definitions: withNewName(routine, dice) }),
    "all names changed": (dice, routine) => ({ definitions: renamed(routine, dice, () => true) }),
    "near copy": (dice, routine) => ({
      definitions: edited(
        renamed(routine, dice, () => dice.pick([true, false, false])),
        dice,
      ),
    }),
    "other layout and comments": (dice, routine) => ({
      definitions: withNewName(routine, dice)
        .replace(/,\n\s+/g, ", ")
        .replace(/;\n/g, "; /* copied */\n"),
    }),
    "copy in another file": (dice, routine) => ({
      file: { path: `drivers/misc/${dice.name()}.c`, text: withNewName(routine, dice) },
    }),
  }),
  ...kinds("dead-code", {
    "unused function": ({ pick, name }) => {
      const unused = name();
      const head = pick(["static int ", "static inline int ", "static int\n", "static int __maybe_unused "]);
      const body = pick(["return n + 1;", `return n ? ${unused}(n - 1) : 0;`, `return pr_info("${unused}");`]);
      const before = pick(["", `/* ${unused}() adds one. */\n`, `static int ${unused}(int n);\n\n`]);
      return { definitions: `${before}${head}${unused}(int n)\n{\n\t${body}\n}` };
    },
    "unused variable": ({ pick, name }) => ({
      definitions: pick([
        `static ${pick(TYPES)} ${name()}${pick(["", " = 0", " __read_mostly", "[4]"])};`,
        `static const u8 ${name()}[] = {\n\t1, 2, 3,\n};`,
        `static DEFINE_MUTEX(${name()});`,
        `static int (*${name()})(void);`,
      ]),
    }),
    "overwritten initialiser": ({ pick, name }) => {
      const [value, other] = [name(), name()];
      const between = pick(["", `\t${other}();\n`, `\tint ${other};\n\n`, `\tif (${other}())\n\t\treturn 0;\n`]);
      const write = pick([`${value} = get();`, `if (ready())\n\t\t${value} = 1;\n\telse\n\t\t${value} = 2;`]);
      return { statements: `\t${pick(TYPES)} ${value} = 0;\n${between}\t${write}\n\tput(${value});` };
    },
    "unreachable statement": ({ pick, name }) => ({
      statements: pick([
        `\t${pick(["return 0", "return", "goto out"])};\n\t${name()}();`,
        `\twhile (${name()}()) {\n\t\t${pick(["break", "continue"])};\n\t\t${name()}++;\n\t}`,
        `\tif (${name()}())\n\t\treturn 1;\n\telse\n\t\treturn 2;\n\t${name()}();`,
        `\tif (0)\n\t\t${name()}();`,
      ]),
    }),
    "#if 0": ({ pick, name }) => ({
      [pick([
        "statements",
        "definitions",
      ])]: `${pick(["#if 0", "# if 0", "#if (0)", "#if 0 /* later */"])}\n\t${name()}();\n#endif`,
    }),
  }),
  ...kinds("casts", {
    "(void) of a variable": (dice) => {
      const unused = dice.name();
      const cast = dice.pick([`(void)${unused};`, `(void) ${unused};`, `(void)(${unused});`]);
      return dice.pick([
        { statements: `\tint ${unused};\n\t${cast}` },
        inFunction(dice, `int ${unused}`, `${cast}\nreturn 0;`),
      ]);
    },
    "void * result": ({ pick, name }) => {
      const call = pick(["kmalloc(8, GFP_KERNEL)", "kcalloc(2, 8, GFP_KERNEL)", "netdev_priv(dev)", "nla_data(attr)"]);
      return { statements: `\t${name()} = (struct ${name()} *)${pick(["", " ", "\n\t\t"])}${call};` };
    },
    "void * of the series": (dice) => {
      const source = dice.name();
      const { definitions } = inFunction(
        dice,
        "void *data",
        `u8 *bytes = (u8 *)${dice.pick(["data", `${source}()`])};\nreturn *bytes;`,
      );
      return { definitions: `void *${source}(void);\n\n${definitions}` };
    },
    "same type": (dice) => {
      const [type, value] = [dice.pick(TYPES), dice.name()];
      return dice.pick([
        { statements: `\t${type} ${value} = get();\n\tput((${type})${value});` },
        inFunction(dice, `${type} ${value}`, `if (((${type}) ${value}) == 0)\n\treturn 1;\nreturn 0;`),
      ]);
    },
  }),
  ...kinds("message-diff", {
    "says it adds": ({ pick, name }) => ({
      message: pick([
        `Add ${name()}() to do the check.`,
        `This patch also introduces the ${name().toUpperCase()} constant.`,
        `While at it, define a new helper,\n\`${name()}()\`, for later use.`,
        `A new flag ${name().toUpperCase()} is added to select it.`,
        ` - add struct ${name()}`,
      ]),
    }),
    "says it removes": ({ pick, name }) => ({
      message: pick([
        `Remove the now unused ${name()}().`,
        `Also drop ${name().toUpperCase()}.`,
        `Get rid of ${name()}.`,
      ]),
    }),
    "says it renames": ({ pick, name }) => ({
      message: pick([`Rename ${name()}() to ${name()}().`, `${name()} is renamed to ${name()} for clarity.`]),
    }),
    "comment names removed code": ({ pick, name }) => {
      const gone = name();
      const upper = gone.toUpperCase();
      return pick([
        { removed: `static int ${gone}(void)\n{\n\treturn 0;\n}`, definitions: `/* Pairs with ${gone}(). */` },
        { removed: `#define ${upper} 16`, statements: `\t// at most ${upper} entries` },
        { removed: `enum {\n\t${upper},\n};`, definitions: `/*\n * See ${upper}.\n */` },
      ]);
    },
  }),
  ...kinds("size", {
    "one file grows": ({ name }) => ({ file: { path: `Documentation/${name()}.rst`, text: "text\n".repeat(1200) } }),
  }),
  ...kinds("uapi", {
    header: ({ pick, name }) => ({
      file: { path: `${pick(["include", "arch/x86/include"])}/uapi/linux/${name()}.h`, text: `#define ${name()} 1` },
    }),
    "outside a header": ({ pick, name }) => ({
      definitions: pick([`module_param(${name()}, int, 0644);`, `static DEVICE_ATTR_RW(${name()});`]),
    }),
  }),
];
