import { readLinks } from "@/lib/mail/links";

/** What a `#regzbot` line says. `about` is the report that an earlier `#regzbot report:` line named, if any. */
export type RegzbotCommand = {
  name: "introduced" | "title" | "fix" | "monitor" | "duplicate" | "resolve" | "invalid";
  value: string;
  about: string | null;
};

const NAMES: Record<string, RegzbotCommand["name"]> = {
  introduced: "introduced",
  "^introduced": "introduced",
  title: "title",
  summary: "title",
  fix: "fix",
  "fixed-by": "fix",
  monitor: "monitor",
  duplicate: "duplicate",
  dup: "duplicate",
  "dup-of": "duplicate",
  resolve: "resolve",
  resolved: "resolve",
  invalid: "invalid",
  inconclusive: "invalid",
};

/** Mailers wrap long commands, so one runs on to the next command or the end of its paragraph. */
const COMMAND = /^#regzbot[ \t]+(\^?[a-z-]+):?(.*(?:\n(?!#regzbot|-- ?$).+){0,3})/gim;
const MOST_COMMANDS = 50;

/** Takes unquoted text. */
export function readRegzbot(text: string): RegzbotCommand[] {
  const commands: RegzbotCommand[] = [];
  let about: string | null = null;
  for (const [, word = "", rest = ""] of text.matchAll(COMMAND)) {
    const value = rest.replace(/\s+/g, " ").trim().slice(0, 500);
    const name = word.toLowerCase();
    if (name === "report") about = readLinks(value)[0] ?? (value.startsWith("http") ? value : null);
    else if (Object.hasOwn(NAMES, name)) commands.push({ name: NAMES[name] as RegzbotCommand["name"], value, about });
  }
  return commands.slice(0, MOST_COMMANDS);
}

/** The mail and tickets that commands point at. */
export function regzbotLinks(commands: RegzbotCommand[]): string[] {
  return commands.flatMap(({ value, about }) => [...readLinks(value), ...(about ? [about] : [])]);
}
