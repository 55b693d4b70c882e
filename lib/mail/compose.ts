import type { MailAddress } from "./address";
import { isMadeUpId, type MailMessage } from "./message";

/** A mail for a person to edit and send. It has no From, Date or Message-ID: their mail program adds those. */
export type MailDraft = {
  to: MailAddress[];
  cc: MailAddress[];
  subject: string;
  body: string;
  /** Without angle brackets. */
  inReplyTo?: string | null;
  references?: string[];
};

export type RepliedTo = Pick<MailMessage, "messageId" | "references" | "from" | "to" | "cc" | "subject">;

const ADDRESS = /^[^\s\p{Cc}<>()[\],;:"\\@]+@[^\s\p{Cc}<>()[\],;:"\\@]+$/u;
const MESSAGE_ID = /^[!-;=?-~]+$/;
/** Keeps an encoded word, after "Subject: ", within RFC 2047's line length. */
const ENCODED_WORD_BYTES = 39;
const MAX_LINE_BYTES = 998;

/** A reply to all, in the same thread. */
export function draftReply(original: RepliedTo, body: string): MailDraft {
  const threads = !isMadeUpId(original.messageId);
  return {
    to: [original.from],
    cc: [...original.to, ...original.cc].filter(({ address }) => address !== original.from.address),
    subject: /^re:/i.test(original.subject) ? original.subject : `Re: ${original.subject}`,
    body,
    inReplyTo: threads ? original.messageId : null,
    references: threads ? [...original.references, original.messageId] : [],
  };
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

function encodeWords(text: string): string {
  const words = [""];
  for (const character of text) {
    if (Buffer.byteLength(words.at(-1) + character) > ENCODED_WORD_BYTES) words.push("");
    words[words.length - 1] += character;
  }
  return words.map((word) => `=?UTF-8?B?${Buffer.from(word).toString("base64")}?=`).join(" ");
}

function needsEncoding(text: string): boolean {
  return /[^ -~]|=\?|\S{200}/.test(text);
}

function mailbox({ name, address }: MailAddress, encode: boolean): string {
  const shown = oneLine(name);
  if (!shown) return address;
  if (encode && needsEncoding(shown)) return `${encodeWords(shown)} <${address}>`;
  return `${/^[\p{L}\d '-]+$/u.test(shown) ? shown : `"${shown.replace(/["\\]/g, "\\$&")}"`} <${address}>`;
}

/** Everything in a header comes from other people's mail: what could start another header is dropped here. */
function cleaned(draft: MailDraft): Required<MailDraft> {
  const seen = new Set<string>();
  const recipients = (list: MailAddress[]): MailAddress[] =>
    list.filter(({ address }) => ADDRESS.test(address) && !seen.has(address) && seen.add(address));
  return {
    to: recipients(draft.to),
    cc: recipients(draft.cc),
    subject: oneLine(draft.subject),
    body: draft.body.replace(/\r\n?/g, "\n").replace(/(?<!\n)$/, "\n"),
    inReplyTo: draft.inReplyTo && MESSAGE_ID.test(draft.inReplyTo) ? draft.inReplyTo : null,
    references: (draft.references ?? []).filter((id) => MESSAGE_ID.test(id)),
  };
}

function headerLines(draft: Required<MailDraft>, encode: boolean): string[] {
  const headers = {
    To: draft.to.map((entry) => mailbox(entry, encode)).join(", "),
    Cc: draft.cc.map((entry) => mailbox(entry, encode)).join(", "),
    Subject: encode && needsEncoding(draft.subject) ? encodeWords(draft.subject) : draft.subject,
    "In-Reply-To": draft.inReplyTo ? `<${draft.inReplyTo}>` : "",
    References: draft.references.map((id) => `<${id}>`).join(" "),
  };
  return Object.entries(headers).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []));
}

function fold(header: string): string {
  const [name, first, ...words] = header.split(" ");
  const lines = [`${name} ${first}`];
  for (const word of words) {
    if (`${lines.at(-1)} ${word}`.length > 76) lines.push("");
    lines[lines.length - 1] += ` ${word}`;
  }
  return lines.join("\r\n");
}

/** To read and copy; `mutt -H` takes it too. */
export function draftAsText(draft: MailDraft): string {
  const clean = cleaned(draft);
  return `${headerLines(clean, false).join("\n")}\n\n${clean.body}`;
}

/** Plain 8-bit text, as kernel lists want it. X-Unsent makes mail programs open it for editing. */
export function draftAsEml(draft: MailDraft): string {
  const clean = cleaned(draft);
  const body = clean.body.replaceAll("\n", "\r\n");
  const fits = clean.body.split("\n").every((line) => Buffer.byteLength(line) <= MAX_LINE_BYTES);
  return [
    ...headerLines(clean, true).map(fold),
    "MIME-Version: 1.0",
    "Content-Type: text/plain; charset=UTF-8",
    `Content-Transfer-Encoding: ${fits ? "8bit" : "base64"}`,
    "X-Unsent: 1",
    "",
    fits
      ? body
      : Buffer.from(body)
          .toString("base64")
          .replace(/.{1,76}/g, "$&\r\n"),
  ].join("\r\n");
}

/** `git send-email` would pass on X-Unsent, and take a carriage return for part of the text. */
export function draftForGit(draft: MailDraft): string {
  return draftAsEml(draft).replace("X-Unsent: 1\r\n", "").replaceAll("\r\n", "\n");
}

/** RFC 6068. Some mail programs cut long links or ignore the threading headers, so offer the .eml beside it. */
export function draftAsMailto(draft: MailDraft): string {
  const clean = cleaned(draft);
  const encode = (text: string): string => encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\uFFFD"));
  const addresses = (list: MailAddress[]): string =>
    list.map(({ address }) => encode(address).replace("%40", "@")).join(",");
  const fields = {
    cc: addresses(clean.cc),
    subject: encode(clean.subject),
    "In-Reply-To": clean.inReplyTo ? encode(`<${clean.inReplyTo}>`) : "",
    References: encode(clean.references.map((id) => `<${id}>`).join(" ")),
    body: encode(clean.body.replaceAll("\n", "\r\n")),
  };
  const query = Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}=${value}`] : []));
  return `mailto:${addresses(clean.to)}?${query.join("&")}`;
}
