// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escape sequences start with ESC
const TERMINAL_CODE = /(?:\x1b|␛|\^\[|#033|\\033|\\x1b|\\u001b)(?:\[[\d;?]{0,30}[A-Za-z]|\][^\x07\n]{0,200}\x07|\(B)/g;
/** What is left of a colour code when the ESC did not survive the clipboard. */
const BARE_COLOUR = /\uFFFD?\[(?:\d{1,3};){0,4}\d{1,3}m/g;
const BEYOND_ASCII = /[^ -~\n\t]/;
const SIGNS_OF_MARKUP = ["[0m", "&gt;", "&lt;", "&nbsp;", "&#"];
const ENTITIES: Record<string, string> = { gt: ">", lt: "<", amp: "&", quot: '"', nbsp: " ", "#39": "'", "#43": "+" };

/** Undoes what terminals and web pages add. Lines keep their numbers, and end in "\n" alone. */
export function plainText(text: string): string {
  if (!BEYOND_ASCII.test(text) && !SIGNS_OF_MARKUP.some((sign) => text.includes(sign))) return text;
  const plain = text
    .replace(/\r{1,4}\n|\n\r(?![\r\n])|[\r\u2028\u0085]/g, "\n")
    .replace(TERMINAL_CODE, "")
    .replace(/&(gt|lt|amp|quot|nbsp|#39|#43);/g, (entity, name: string) => ENTITIES[name] ?? entity)
    .replace(/[\u00a0\u2002-\u200a\u202f]/g, " ")
    .replace(/[^\P{Cc}\n\t]|[\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]/gu, "");
  return plain.includes("[0m") ? plain.replace(BARE_COLOUR, "") : plain;
}

const QUOTED_PRINTABLE_SIGN = /=(?:3D|20\n|09|0A|C2=A0|\n(?<![=\n]=\n))/g;
const PLAIN_EQUALS = /=(?![\dA-F]{2}|\n)/g;
const SAMPLE_CHARACTERS = 200_000;

/** Quoted-printable escapes every "=", and kernel logs are full of plain ones. */
export function isQuotedPrintable(text: string): boolean {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const signs = sample.match(QUOTED_PRINTABLE_SIGN)?.length ?? 0;
  if (signs === 0) return false;
  return (
    /^Content-Transfer-Encoding: quoted-printable/im.test(sample) || signs > (sample.match(PLAIN_EQUALS)?.length ?? 0)
  );
}

const utf8 = new TextDecoder();

export function decodeQuotedPrintable(line: string): string {
  if (!line.includes("=")) return line;
  const decoded = line.replace(/(?:=[\dA-F]{2}){1,200}/g, (run) =>
    utf8.decode(Uint8Array.from(run.slice(1).split("="), (hex) => Number.parseInt(hex, 16))),
  );
  return plainText(decoded);
}

const JSON_MESSAGE = /"(?:MESSAGE|msg|message|log)" ?: ?"/;
const JSON_PUNCTUATION = /^\s{0,20}(?:[[\]{},]{1,5}$|"\w{1,40}" ?: )/;
const ESCAPED_NEWLINE = /(?:\\r)?\\n|\\x0a|(?:#015)?#012|<br ?\/?>|": ?"|"\}$/g;
const ESCAPED_CHARACTER = /\\(?:x09|t)|#011|#015|\\(["\\/])|\\u00([2-7][\da-f])/g;
const MAY_HOLD_ESCAPES = /["\\{}]|#01[125]|<br|^\s*\]$/;

function unescapeCharacters(text: string): string {
  return text.replace(ESCAPED_CHARACTER, (escaped, literal?: string, code?: string) => {
    if (code) return String.fromCharCode(Number.parseInt(code, 16));
    return literal ?? (escaped === "#015" ? "" : "\t");
  });
}

/** Whether a JSON file is a log that `embeddedLines` reads, and not a file of records. */
export function isJsonLog(head: string): boolean {
  return /^[\s[]*\{(?:(?:[^\n]{0,4000}|(?:\s*\n\s*"\w+" ?:.*){0,60}\s*)"(?:__CURSOR|_TRANSPORT|MESSAGE)" ?:|\s*"dmesg" ?: ?\[)/.test(
    head,
  );
}

/** The values of the message fields in a line of JSON, still escaped. */
function jsonMessages(line: string): string[] {
  return line
    .split(JSON_MESSAGE)
    .slice(1)
    .map((rest) => rest.slice(0, rest.search(/(?<!\\)"|$/)).replace(/\\n$/, ""));
}

/**
 * Opens a line that holds other lines: a JSON record (`journalctl -o json`, `dmesg --json`, container logs), or text
 * whose newlines were escaped by syslog, /dev/kmsg or a web form. Null when the line is just itself.
 */
export function embeddedLines(line: string): string[] | null {
  if (!MAY_HOLD_ESCAPES.test(line)) return null;
  const messages = jsonMessages(line);
  if (messages.length === 0 && JSON_PUNCTUATION.test(line)) return [];
  if (messages.length === 0 && !/\\[nt]|\\x0[9a]|#01[125]|<br/.test(line)) return null;
  return (messages.length > 0 ? messages : [line])
    .flatMap((text) => text.split(ESCAPED_NEWLINE))
    .map(unescapeCharacters);
}
