import { unique } from "@/lib/collections";

// A link is a Message-ID, or a tracker's address without its scheme, so that two spellings of one compare equal.

/** A Message-ID may hold slashes, so each archive's own part of the path is spelled out. */
const ARCHIVES = [
  String.raw`(?:lore|lkml)\.kernel\.org/+(?:[\w.-]+/+)?(?:(?:r|all)/)?`,
  String.raw`(?:patch\.)?msgid\.link/+(?:r/)?`,
  String.raw`patchwork\.[\w.]+/(?:[\w.-]+/){0,3}`,
].join("|");
const AFTER_NAME = String.raw`(?:@|%40)[^\s/<>#?)\]]{1,200}`;

export const ARCHIVE_LINK = new RegExp(String.raw`https?://(?:${ARCHIVES})([^\s<>@?:]{1,300}${AFTER_NAME})`, "gi");
const OTHER_ARCHIVE = new RegExp(String.raw`^https?://\S*/([^\s/]{1,300}${AFTER_NAME})`);

const TICKET_LINK =
  /https?:\/\/(?:www\.)?([\w.-]{1,80}\/(?:[\w.+-]{1,80}\/){0,6}?(?:issues\/|show_bug\.cgi\?id=|bugreport\.cgi\?bug=|\+bug\/|bugs\/|tickets?\/)\d{1,9}|bugs\.[\w.-]{1,80}\/\d{1,9})(?!\w)/gi;

const MOST_LINKS = 50;

/** The Message-ID that a match of `ARCHIVE_LINK` names. */
export function archivedId([, escaped = ""]: RegExpMatchArray): string {
  return escaped
    .replace(/%([2-7][0-9a-f])/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/[.,;]+$/, "");
}

/** The Message-ID in a link that is meant to name a mail, so that any archive will do. */
export function messageIdInLink(link: string): string | undefined {
  const [match = OTHER_ARCHIVE.exec(link)] = link.matchAll(ARCHIVE_LINK);
  return match ? archivedId(match) : undefined;
}

export function ticketLinks(text: string): string[] {
  return unique([...text.matchAll(TICKET_LINK)].map(([, ticket = ""]) => ticket.toLowerCase())).slice(0, MOST_LINKS);
}

export function readLinks(text: string): string[] {
  return unique([...[...text.matchAll(ARCHIVE_LINK)].map(archivedId), ...ticketLinks(text)]).slice(0, MOST_LINKS);
}
