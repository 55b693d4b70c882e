import { unique } from "@/lib/collections";

// A link is a Message-ID, or a tracker's address without its scheme, so that two spellings of one compare equal.

export const ARCHIVE_LINK =
  /https?:\/\/(?:lore\.kernel\.org|lkml\.kernel\.org|(?:patch\.)?msgid\.link|patchwork\.[\w.]+)\/(?:[\w.-]+\/){0,3}([^\s/<>]{1,300}(?:@|%40)[^\s/<>#?)\]]{1,200})/gi;

const TICKET_LINK =
  /https?:\/\/(?:www\.)?([\w.-]{1,80}\/(?:[\w.+-]{1,80}\/){0,6}?(?:issues\/|show_bug\.cgi\?id=|bugreport\.cgi\?bug=|\+bug\/|bugs\/|tickets?\/)\d{1,9}|bugs\.[\w.-]{1,80}\/\d{1,9})(?!\w)/gi;

const MOST_LINKS = 50;

/** The Message-ID that a match of `ARCHIVE_LINK` names. */
export function archivedId([, escaped = ""]: RegExpMatchArray): string {
  return escaped
    .replace(/%([2-7][0-9a-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/[.,;]+$/, "");
}

export function ticketLinks(text: string): string[] {
  return unique([...text.matchAll(TICKET_LINK)].map(([, ticket = ""]) => ticket.toLowerCase())).slice(0, MOST_LINKS);
}

export function readLinks(text: string): string[] {
  return unique([...[...text.matchAll(ARCHIVE_LINK)].map(archivedId), ...ticketLinks(text)]).slice(0, MOST_LINKS);
}

export const isTicket = (link: string): boolean => !link.includes("@");
