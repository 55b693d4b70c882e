import { createHash } from "node:crypto";
import PostalMime, { type Address, addressParser, type Email } from "postal-mime";
import { messageOf, Refusal } from "@/lib/errors";
import { storable } from "@/lib/text/decode";
import type { MailAddress } from "./address";

export type { MailAddress };

export type TextAttachment = { name: string; text: string };

/** Message ids have no angle brackets, and text has "\n" line ends. */
export type MailMessage = {
  /** Made from the content when the mail has none; see `isMadeUpId`. */
  messageId: string;
  inReplyTo: string | null;
  /** Oldest first, and ending with `inReplyTo`. */
  references: string[];
  /** The true sender, also when a relay or a list rewrote the From header. */
  from: MailAddress;
  to: MailAddress[];
  cc: MailAddress[];
  /** Null when neither the Date header nor a Received header can be read. */
  date: Date | null;
  subject: string;
  body: string;
  attachments: TextAttachment[];
  listId: string | null;
  /** A tracker named this message without giving its text. The real one replaces it. */
  placeholder?: true;
};

export const PLACEHOLDER_HEADER = "x-oopsdesk-placeholder";

export const MADE_UP_DOMAIN = "@oopsdesk.invalid";
/** RFC 5322 allows no longer line, and Postgres could not index a much longer id. */
const MAX_ID_LENGTH = 998;
const MAX_REFERENCES = 100;

export function madeUpId(...content: string[]): string {
  return createHash("sha256").update(content.join("\0")).digest("hex").slice(0, 32) + MADE_UP_DOMAIN;
}

/** Such an id is in no archive, and no reply can refer to it. */
export function isMadeUpId(messageId: string): boolean {
  return messageId.endsWith(MADE_UP_DOMAIN);
}

export function readMessageIds(header: string | undefined): string[] {
  const text = storable(header ?? "").trim();
  const bracketed = [...text.matchAll(/<([^<>]+)>/g)].map(([, id = ""]) => id.replace(/\s/g, ""));
  const ids = bracketed.length > 0 ? bracketed : text.split(/\s+/).filter((word) => word.includes("@"));
  return ids.filter((id) => id && Buffer.byteLength(id) <= MAX_ID_LENGTH);
}

function cleanText(text: string): string {
  return storable(text).replace(/\r{1,3}\n/g, "\n");
}

function oneLine(text: string): string {
  return storable(text).replace(/\s+/g, " ").trim();
}

function mailboxes(addresses: Address[] | undefined): MailAddress[] {
  return (addresses ?? [])
    .flatMap((entry) => entry.group ?? [entry])
    .map(({ name, address }) => ({ name: oneLine(name), address: oneLine(address ?? "").toLowerCase() }))
    .filter(({ name, address }) => name || address);
}

function header(email: Email, name: string): string | undefined {
  return email.headers.find(({ key }) => key === name)?.value;
}

/** Relays and lists put their own address in From, to pass DMARC, and "via" in the name. */
function sender(email: Email): MailAddress | undefined {
  const [from] = mailboxes(email.from ? [email.from] : []);
  if (!from || !/\svia\s/i.test(from.name)) return from;
  const [original] = [...mailboxes(addressParser(header(email, "x-original-from") ?? "")), ...mailboxes(email.replyTo)];
  if (!original?.address) return from;
  return { name: original.name || from.name.replace(/\svia\s.*/i, ""), address: original.address };
}

function readDate(text: string | undefined): Date | null {
  const stated = (text ?? "")
    .slice(0, 200)
    .replace(/\([^()]*\)/g, "")
    .trim();
  // Without a zone, Date would use this machine's.
  const hasZone = /(?:[+-]\d\d:?\d\d|\dZ|\b(?:UTC?|GMT|[ECMP][SD]T))\b/i.test(stated.replace(/^\d{4}-\d\d-\d\d/, ""));
  const date = new Date(hasZone ? stated : `${stated}${/\dT\d/.test(stated) ? "Z" : " UTC"}`);
  return /\d{4}/.test(stated) && date.getUTCFullYear() > 1970 && date.getUTCFullYear() < 2200 ? date : null;
}

function textAttachments(email: Email): TextAttachment[] {
  return email.attachments.flatMap(({ filename, mimeType, content }) => {
    const isText = /^text\/(?!html)|patch|diff/.test(mimeType) || /\.(patch|diff|txt|log|c|syz)$/i.test(filename ?? "");
    if (!isText) return [];
    const text = typeof content === "string" ? content : new TextDecoder().decode(content);
    return [{ name: oneLine(filename ?? ""), text: cleanText(text) }];
  });
}

/** Throws a Refusal when the bytes are not a mail message. */
export async function parseMessage(bytes: Uint8Array): Promise<MailMessage> {
  const email = await PostalMime.parse(bytes).catch((error: unknown) => {
    throw new Refusal("invalid_input", `The message cannot be read: ${messageOf(error)}.`);
  });
  const from = sender(email);
  if (!from) throw new Refusal("invalid_input", "The message has no From header. It may be cut off or damaged.");
  const subject = oneLine(email.subject ?? "");
  const body = cleanText(email.text ?? "");
  const attachments = textAttachments(email);
  const date = readDate(header(email, "date")) ?? readDate(header(email, "received")?.split(";").at(-1));
  const content = [from.address, date?.toISOString() ?? "", subject, body, ...attachments.map(({ text }) => text)];
  const messageId = readMessageIds(email.messageId)[0] ?? madeUpId(...content.map((text) => text.trimEnd()));
  const references = readMessageIds(email.references).filter((id) => id !== messageId);
  const inReplyTo = readMessageIds(email.inReplyTo).find((id) => id !== messageId) ?? references.at(-1) ?? null;
  const ancestors = new Set(references.filter((id) => id !== inReplyTo));
  const listId = oneLine(header(email, "list-id") ?? header(email, "x-mailing-list") ?? "");
  return {
    messageId,
    inReplyTo,
    references: [...ancestors, ...(inReplyTo ? [inReplyTo] : [])].slice(-MAX_REFERENCES),
    from,
    to: mailboxes(email.to),
    cc: mailboxes(email.cc),
    date,
    subject,
    body,
    attachments,
    listId: (/<([^<>]+)>/.exec(listId)?.[1] ?? listId).replace("@", ".").toLowerCase() || null,
    ...(header(email, PLACEHOLDER_HEADER) ? { placeholder: true } : {}),
  };
}
