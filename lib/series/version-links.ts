import { ARCHIVE_LINK, archivedId } from "@/lib/mail/links";

const VERSION_LABEL =
  /\b(?:v\d+|rfc(?: ?v\d+)?|(?:previous|earlier|prior|last) (?:version|posting|revision|submission)s?)\W*$/i;
const ANOTHER_WORK = /\b(?:depend|based on|on top|prerequisite|requires)/i;
const MAX_LINKS = 50;

/** The Message-IDs behind links that are labelled as earlier versions: "v1: URL", "Link to v2: URL". */
export function readVersionLinks(text: string): string[] {
  const ids = [...text.matchAll(ARCHIVE_LINK)].flatMap((link) => {
    const before = text.slice(Math.max(0, link.index - 100), link.index).trimEnd();
    const label = before.slice(before.lastIndexOf("\n") + 1);
    return VERSION_LABEL.test(label) && !ANOTHER_WORK.test(label) ? [archivedId(link)] : [];
  });
  return [...new Set(ids)].slice(0, MAX_LINKS);
}
