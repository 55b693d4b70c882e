import { insertRows, updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import type { StoredSummary } from "@/lib/db/queries/messages";
import { recordReplies } from "@/lib/db/queries/record-events";
import { markPostingsLinking } from "@/lib/db/queries/report-links";
import { sightingsInMail } from "@/lib/fates/thread-sightings";
import type { PatchColumns } from "@/lib/series/patch-columns";
import { isByAuthor, type PrimaryAddress, partsOf } from "@/lib/series/posting";
import type { MailSummary } from "@/lib/series/summary";
import { partNumber } from "@/lib/series/thread";
import { applySightings } from "@/lib/services/identity/apply-sightings";
import type { SavedPosting } from "@/lib/services/postings/save-postings";
import { addThreadKeys } from "./message-rows";
import { recogniseSentReviews } from "./sent-reviews";

/** A message that is stored, or one that has `arrived` and is written once its place is known. */
export type Mail = StoredSummary & {
  arrived?: { columns: Record<string, unknown>; patch: PatchColumns | null };
  /** It is to be threaded again. */
  pending?: boolean;
};

const NOWHERE = { postingId: null, role: null, patchNumber: null, sender: null, person: null };

function placesIn({ id, thread }: SavedPosting, primary: PrimaryAddress): [string, object][] {
  const place = (mail: MailSummary, role: string, patchNumber: number | null): [string, object] => {
    const byAuthor = role !== "reply" || isByAuthor(mail, thread, primary);
    const sender = mail.isBot ? "bot" : byAuthor ? "author" : "reviewer";
    return [mail.messageId, { postingId: id, role, patchNumber, sender, person: primary(mail.from.address) }];
  };
  return [
    ...partsOf(thread).map((mail) => place(mail, mail === thread.cover ? "cover" : "patch", partNumber(mail) || null)),
    ...thread.replies.map(({ mail, patchIndex }) => place(mail, "reply", patchIndex)),
  ];
}

async function writePlaces(tx: Queryable, mail: Mail[], places: Map<string, object>): Promise<void> {
  const rowOf = ({ id, summary, arrived, pending = false }: Mail): { id: number } => {
    return { id, ...{ ...arrived?.columns, pending, ...NOWHERE, ...places.get(summary.messageId) } };
  };
  const added = mail.filter(({ arrived }) => arrived);
  await updateRows(tx, "Message", mail.filter(({ arrived }) => !arrived).map(rowOf));
  await insertRows(tx, "Message", added.map(rowOf));
  await addThreadKeys(tx, added);
}

async function saveMailSightings(tx: Queryable, mails: MailSummary[], postings: SavedPosting[]): Promise<void> {
  const own = new Set(mails.map(({ messageId }) => messageId));
  const tracked = await tx.patchworkPatch.findMany({ where: { messageId: { in: [...own] } } });
  const threads = postings.map(({ thread }) => thread);
  const sightings = sightingsInMail(mails, threads, new Map(tracked.map((status) => [status.messageId, status])));
  const ofOwn = sightings.filter(({ mailId }) => own.has(mailId ?? ""));
  await applySightings(tx, ofOwn, { mailId: { in: [...own] } });
}

/** Writes where this mail stands in these postings, and what it says from there. `mails` are its summaries in them. */
export async function placeMail(
  tx: Queryable,
  { rows, mails, postings }: { rows: Mail[]; mails: MailSummary[]; postings: SavedPosting[] },
  primary: PrimaryAddress,
): Promise<void> {
  const settledIds = rows.flatMap(({ id, pending }) => (pending ? [] : id));
  const postingIds = postings.map(({ id }) => id);
  const linkable = mails.flatMap(({ part, messageId }) => (part ? [] : messageId));
  await writePlaces(tx, rows, new Map(postings.flatMap((posting) => placesIn(posting, primary))));
  await saveMailSightings(tx, mails, postings);
  await recordReplies(tx, settledIds);
  await markPostingsLinking(tx, linkable);
  await recogniseSentReviews(tx, postingIds, primary);
}
