import { groupBy } from "@/lib/collections";
import { updateRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { messageSummaries, type StoredSummary } from "@/lib/db/queries/messages";
import { recordBugReplies } from "@/lib/db/queries/record-events";
import { markPostingsLinking } from "@/lib/db/queries/report-links";
import { linkedIds } from "@/lib/db/shared-keys";
import { seeingEveryRow, wholeDatabase } from "@/lib/db/visibility/scoped-database";
import { sightingsInMail } from "@/lib/fates/thread-sightings";
import { isByAuthor, type PrimaryAddress, partsOf } from "@/lib/series/posting";
import type { MailSummary } from "@/lib/series/summary";
import { partNumber, threadPostings } from "@/lib/series/thread";
import { applySightings } from "@/lib/services/identity/apply-sightings";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { deriveAiFindings } from "@/lib/services/postings/derive-ai-findings";
import { refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { loadKnownPeople } from "@/lib/services/postings/known-people";
import { savePatches } from "@/lib/services/postings/save-patches";
import { type SavedPosting, savePostings } from "@/lib/services/postings/save-postings";
import { applyRegzbot } from "./apply-regzbot";
import { recogniseSentReviews } from "./sent-reviews";
import { rereadOutdatedMail } from "./store-mail";
import { readUnreadMail } from "./stored-mail";

/** Small enough that pages are served between two batches of the embedded database. */
const MESSAGES_PER_BATCH = 300;
const POSTINGS_PER_BATCH = 200;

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

async function saveMailSightings(tx: Queryable, mails: MailSummary[], postings: SavedPosting[]): Promise<void> {
  const ids = { in: mails.map(({ messageId }) => messageId) };
  const tracked = await tx.patchworkPatch.findMany({ where: { messageId: ids } });
  const threads = postings.map(({ thread }) => thread);
  const sightings = sightingsInMail(mails, threads, new Map(tracked.map((status) => [status.messageId, status])));
  await applySightings(tx, sightings, { mailId: ids });
}

async function threadCircle(tx: Queryable, rows: StoredSummary[], circleId: number | null): Promise<number[]> {
  const people = await loadKnownPeople(tx);
  const mails = rows.map(({ summary }) => ({ ...summary, isBot: people.isBot(summary.from.address) ?? summary.isBot }));
  const formerIds = [...new Set(rows.flatMap(({ postingId }) => postingId ?? []))];
  const postings = await savePostings(tx, threadPostings(mails), formerIds, people.primary, circleId);
  const places = new Map(postings.flatMap((posting) => placesIn(posting, people.primary)));
  await updateRows(
    tx,
    "Message",
    rows.map(({ id, summary }) => ({ id, pending: false, ...NOWHERE, ...places.get(summary.messageId) })),
  );
  await savePatches(tx, postings);
  await saveMailSightings(tx, mails, postings);
  await applyRegzbot(tx, mails, circleId);
  await recordBugReplies(
    tx,
    rows.map(({ id }) => id),
  );
  await markPostingsLinking(
    tx,
    mails.flatMap(({ part, messageId }) => (part ? [] : messageId)),
  );
  const postingIds = postings.map(({ id }) => id);
  await deriveAiFindings(tx, postingIds);
  await recogniseSentReviews(tx, postingIds, people.primary);
  return postingIds;
}

/** Threads these messages and all that they may affect. Returns their postings' ids. */
export function threadMessages(tx: Queryable, ids: number[]): Promise<number[]> {
  return seeingEveryRow(tx, async () => {
    const linked = await linkedIds(tx, "ThreadKey", ids);
    while (await rereadOutdatedMail(tx, linked));
    const rows = await messageSummaries(tx, linked);
    const postingIds: number[] = [];
    // Private mail must leave no trace on a posting that others see, not even in its count of replies.
    for (const [circleId, own] of groupBy(rows, (row) => row.circleId)) {
      postingIds.push(...(await threadCircle(tx, own, circleId)));
    }
    return postingIds;
  });
}

async function threadBatch(tx: Queryable): Promise<boolean> {
  if (await rereadOutdatedMail(tx)) return true;
  const batch = { where: { pending: true }, select: { id: true }, orderBy: { id: "asc" } } as const;
  const messages = await tx.message.findMany({ ...batch, take: MESSAGES_PER_BATCH });
  if (messages.length > 0) {
    await threadMessages(
      tx,
      messages.map(({ id }) => id),
    );
    return true;
  }
  const postings = await tx.posting.findMany({ ...batch, take: POSTINGS_PER_BATCH });
  await refreshSeriesOf(
    tx,
    postings.map(({ id }) => id),
  );
  return postings.length > 0;
}

/** Puts all stored mail into postings, and those into series. If it is interrupted, the next call goes on. */
export async function threadPendingMail(db: Database, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await readUnreadMail(db)));
  while (!signal?.aborted && (await changingIdentity(wholeDatabase(db), threadBatch)));
}
