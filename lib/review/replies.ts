import { formatAddress, type MailAddress } from "@/lib/mail/address";
import { draftReply, type MailDraft, type RepliedTo } from "@/lib/mail/compose";
import { wrapProse } from "@/lib/mail/wrap";
import type { Closing, Place } from "./place";
import { type Quotable, quoteWithRemarks } from "./quote";

export type ReviewedMail = Quotable & { patchNumber: number; original: RepliedTo & { date: Date | null } };

export type FinishedReview = {
  reviewer: MailAddress;
  comments: (Place & { text: string })[];
  closing: Closing | null;
  /** The patches that the closing is for; none means all. */
  patchNumbers: number[];
};

export type ReviewReply = { patchNumber: number; draft: MailDraft };

export function attribution({ from, date }: { from: MailAddress; date: Date | null }): string {
  return `${date ? `On ${date.toUTCString().slice(0, 16)}, ` : ""}${from.name || from.address} wrote:`;
}

/** What goes for all patches is said once: on the cover letter, or for "applied" on whichever mail is first. */
function closingOn(mail: ReviewedMail, mails: ReviewedMail[], review: FinishedReview): string | null {
  const { closing, patchNumbers, reviewer } = review;
  if (!closing) return null;
  const patches = mails.filter(({ patchNumber }) => patchNumber > 0);
  const isForAll = patchNumbers.length === 0 || patches.every(({ patchNumber }) => patchNumbers.includes(patchNumber));
  const saidOnce = isForAll && patches.length !== 1 && (closing === "applied" || mails[0]?.patchNumber === 0);
  const isHere = saidOnce
    ? mail === mails[0]
    : mail.patchNumber > 0 && (isForAll || patchNumbers.includes(mail.patchNumber));
  if (!isHere) return null;
  if (closing === "applied") return saidOnce ? "Series applied, thanks." : "Applied, thanks.";
  return `${saidOnce ? "For the series:\n\n" : ""}${closing}: ${formatAddress(reviewer)}`;
}

/** One reply to each mail on which the review says something. `mails` are in order, the cover letter first. */
export function reviewReplies(mails: ReviewedMail[], review: FinishedReview): ReviewReply[] {
  return mails.flatMap((mail) => {
    const { patchNumber, original } = mail;
    const own = review.comments.filter((comment) => comment.patchNumber === patchNumber);
    const general = own.filter(({ line }) => line === 0).map(({ text }) => wrapProse(text));
    const closing = closingOn(mail, mails, review);
    if (own.length === 0 && !closing) return [];
    // With nothing to point at, the start of the mail shows what is answered.
    const quoted = quoteWithRemarks(mail, own) || opening(mail.message);
    const paragraphs = [
      ...(quoted ? [`${attribution(original)}\n${quoted}`] : []),
      ...general,
      ...(closing ? [closing] : []),
    ];
    return { patchNumber, draft: draftReply(original, `${paragraphs.join("\n\n")}\n`) };
  });
}

const OPENING_LINES = 6;

/** The first lines of a text, quoted. */
export function opening(text: string): string {
  const lines = text.trim().split("\n");
  const quoted = lines.slice(0, OPENING_LINES).map((line) => `> ${line}`.trimEnd());
  return text.trim() ? [...quoted, ...(lines.length > OPENING_LINES ? ["[...]"] : [])].join("\n") : "";
}
