import { stripVTControlCharacters } from "node:util";
import type { InputFile } from "@/lib/input/input-file";
import { formatBytes, LIMITS } from "@/lib/input/limits";
import { type Rejection, rejectionFor } from "@/lib/input/open-paths";
import type { InputLine } from "@/lib/input/split-lines";
import { type MailMessage, parseMessage } from "@/lib/mail/message";
import { messageFromDiff } from "@/lib/series/bare-diff";
import { parseDiff } from "@/lib/series/diff";

/** `bytes` is the message as it was sent, without the mailbox's separator and escapes. */
type RawItem = { bytes: Buffer; line: number } | { rejection: Rejection };

export type MailboxItem = { message: MailMessage; bytes: Buffer; line: number } | { rejection: Rejection };

export type MailboxFormat = "mbox" | "message" | "diff";

type RawMessage = { line: number; parts: Buffer[]; size: number };

const SEPARATOR = /^From \S+ +(?:\S+ +)*?\w{3},? +(?:\w{3} +\d+|\d+ +\w{3}).* \d\d?:\d\d/;
const HEADER = /^[!-9;-~]+:/;
const NEWLINE = Buffer.from("\n");
const [CR, GREATER_THAN, CAPITAL_F] = [0x0d, 0x3e, 0x46];

/** Text that was copied from a terminal or a web page brings colour codes and no-break spaces. */
function plain(text: string): string {
  return stripVTControlCharacters(text).replaceAll("\u00a0", " ");
}

/** The lines of a file, also of one that ends them with a bare CR. The first is made plain, since it tells the format. */
async function* linesOf(file: InputFile): AsyncGenerator<InputLine> {
  if (file.head.includes(CR) && !file.head.includes(NEWLINE)) {
    const lines = (await file.bytes()).toString("latin1").replace(/\r$/, "").split("\r");
    yield* lines.map((line, index) => ({ number: index + 1, bytes: Buffer.from(line, "latin1"), tooLong: false }));
    return;
  }
  for await (const line of file.lines()) {
    const text = line.number === 1 ? line.bytes.toString() : "";
    yield text && plain(text) !== text ? { ...line, bytes: Buffer.from(plain(text)) } : line;
  }
}

function isSeparator(line: string): boolean {
  return SEPARATOR.test(line.slice(0, 200)) || /^From -?\s*$/.test(line);
}

/** Null when the file is neither mail nor a patch. Reads only its head. */
export function mailboxFormat(file: InputFile): MailboxFormat | null {
  const head = plain(file.headText).replace(/\r\n?/g, "\n").trimStart();
  const [first = "", second = ""] = head.split("\n", 2);
  if (isSeparator(first) || (first.startsWith("From ") && HEADER.test(second))) return "mbox";
  const headers = head.split("\n\n", 1)[0] ?? "";
  if (HEADER.test(first) && /^from:/im.test(headers) && /^(?:subject|message-id):/im.test(headers)) return "message";
  return parseDiff(head).length > 0 ? "diff" : null;
}

export function isMailbox(file: InputFile): boolean {
  return mailboxFormat(file) !== null;
}

async function* splitMessages(file: InputFile, isMbox: boolean): AsyncGenerator<RawMessage> {
  let message: RawMessage | null = null;
  // A separator counts only when a header follows it, because format-patch does not escape "From " in a body.
  let separator: Buffer | null = null;
  const append = (to: RawMessage, bytes: Buffer): void => {
    to.size += bytes.length + 1;
    if (to.size <= LIMITS.itemBytes) to.parts.push(bytes, NEWLINE);
  };
  for await (const line of linesOf(file)) {
    let bytes = line.bytes.at(-1) === CR ? line.bytes.subarray(0, -1) : line.bytes;
    if (!message && bytes.toString("latin1").trim() === "" && !line.tooLong) continue;
    if (separator && message) {
      const afterBlank: boolean = message.parts.at(-2)?.length === 0;
      if (HEADER.test(bytes.toString("latin1", 0, 100)) || (afterBlank && separator.includes("mboxrd@z"))) {
        yield message;
        message = { line: line.number - 1, parts: [], size: 0 };
      } else append(message, separator);
    }
    separator = null;
    if (isMbox && !message) {
      message = { line: line.number, parts: [], size: 0 };
      continue;
    }
    message ??= { line: line.number, parts: [], size: 0 };
    if (isMbox && bytes[0] === CAPITAL_F && isSeparator(bytes.toString("latin1", 0, 200))) {
      separator = bytes;
      continue;
    }
    if (isMbox && bytes[0] === GREATER_THAN && bytes[1] !== 0x20 && /^>+From /.test(bytes.toString("latin1", 0, 100))) {
      bytes = bytes.subarray(1);
    }
    if (line.tooLong) message.size += LIMITS.itemBytes;
    append(message, bytes);
  }
  if (message) yield message;
}

function sizedItem(file: InputFile, { line, parts, size }: RawMessage): RawItem {
  if (size > LIMITS.itemBytes) {
    const reason = `The message is over the limit of ${formatBytes(LIMITS.itemBytes)}.`;
    return { rejection: { file: file.name, line, reason } };
  }
  // The blank line before the next separator belongs to the mailbox.
  return { bytes: Buffer.concat(parts.at(-2)?.length === 0 ? parts.slice(0, -2) : parts), line };
}

/** Streams the messages of an mbox, format-patch output, one message (.eml, a maildir's file) or a bare diff. */
export async function* splitMailbox(file: InputFile): AsyncGenerator<RawItem> {
  const format = mailboxFormat(file);
  if (format === null) {
    const reason = file.size === 0 ? "The file is empty." : "This is not a mailbox, a mail message or a diff.";
    yield { rejection: { file: file.name, reason } };
  } else if (format === "diff") {
    yield { bytes: messageFromDiff(stripVTControlCharacters(await file.text())), line: 1 };
  } else {
    for await (const raw of splitMessages(file, format === "mbox")) yield sizedItem(file, raw);
  }
}

/** The same, parsed. */
export async function* readMailbox(file: InputFile): AsyncGenerator<MailboxItem> {
  for await (const item of splitMailbox(file)) {
    yield "rejection" in item
      ? item
      : await parseMessage(item.bytes).then(
          (message) => ({ ...item, message }),
          (error) => ({ rejection: { ...rejectionFor(file.name, error), line: item.line } }),
        );
  }
}
