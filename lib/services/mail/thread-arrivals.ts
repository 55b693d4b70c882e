import { groupBy, unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { type Placed, placesOfMail, postingOutlines } from "@/lib/db/queries/messages";
import { holdersOfKeys, keysInUse } from "@/lib/db/shared-keys";
import type { MailSummary } from "@/lib/series/summary";
import { inOrder, type PostingThread, threadKeys } from "@/lib/series/thread";
import { deriveAiFindings } from "@/lib/services/postings/derive-ai-findings";
import { loadKnownPeople } from "@/lib/services/postings/known-people";
import { addReplies, type SavedPosting } from "@/lib/services/postings/save-postings";
import { type Mail, placeMail } from "./place-mail";
import { threadMessages } from "./thread-mail";

type Place = Omit<Placed, "messageId">;

const OUTSIDE: Place = { postingId: null, patchNumber: null, isPart: false, isSettled: true };

/** As `threadPostings` has it: where its nearest stored ancestor is, else under the nearest part that it names. */
function placeUnder(ancestors: Place[]): Place {
  const parent = ancestors.at(-1);
  const above = (parent?.postingId ? parent : ancestors.findLast(({ isPart }) => isPart)) ?? OUTSIDE;
  return { ...above, isPart: false };
}

/** The places of those messages that can move no other, by Message-ID. The rest are not settled, and get none. */
async function placesAtTheEnd(
  tx: Queryable,
  mails: MailSummary[],
  circleId: number | null,
): Promise<Map<string, Place>> {
  const stored = await placesOfMail(tx, unique(mails.flatMap(({ references }) => references)), circleId);
  const places = new Map<string, Place>(stored.map((place) => [place.messageId, place]));
  const messageIds = mails.map(({ messageId }) => messageId);
  const named = await keysInUse(tx, messageIds);
  for (const { messageId, references, regzbot } of mails) {
    const ancestors = references.flatMap((id) => places.get(id) ?? []);
    const isLast = !named.has(messageId) && regzbot.length === 0 && ancestors.every(({ isSettled }) => isSettled);
    places.set(messageId, isLast ? placeUnder(ancestors) : { ...OUTSIDE, isSettled: false });
    for (const id of references) named.add(id);
  }
  return places;
}

/** The postings that these replies join, each with its parts, the reply that applied it, and no other stored one. */
async function joinedPostings(
  tx: Queryable,
  replies: Map<number | null, PostingThread["replies"]>,
  withBotKnown: (mail: MailSummary) => MailSummary,
): Promise<SavedPosting[]> {
  const postingIds = [...replies.keys()].flatMap((id) => id ?? []);
  if (postingIds.length === 0) return [];
  return [...groupBy(await postingOutlines(tx, postingIds), (row) => row.postingId)].map(([id, rows]) => {
    const placed = rows.map((row) => ({ ...row, mail: withBotKnown(row.summary) }));
    const [covers, patches, applying] = ["cover", "patch", "reply"].map((role) =>
      placed.filter((row) => row.role === role),
    );
    const thread = {
      root: placed.find(({ isRoot }) => isRoot)?.mail as MailSummary,
      cover: covers?.[0]?.mail ?? null,
      patches: patches?.map(({ mail }) => mail) ?? [],
      replies: inOrder([...(applying ?? []), ...(replies.get(id) ?? [])]),
    };
    return { id, thread };
  });
}

/** Mail that only continues its thread takes its place from its parent, however long that thread is. */
async function appendReplies(tx: Queryable, arriving: Mail[], circleId: number | null): Promise<void> {
  const { primary, withBotKnown } = await loadKnownPeople(tx);
  const mails = arriving.map(({ summary }) => withBotKnown(summary));
  const places = await placesAtTheEnd(tx, mails, circleId);
  const placeOf = ({ messageId }: MailSummary): Place => places.get(messageId) as Place;
  const replies = mails.map((mail) => ({ mail, patchIndex: placeOf(mail).patchNumber }));
  const byPosting = groupBy(replies, ({ mail }) => placeOf(mail).postingId);
  const postings = await joinedPostings(tx, byPosting, withBotKnown);
  const rows = arriving.map((row) => ({ ...row, pending: !placeOf(row.summary).isSettled }));
  await addReplies(tx, postings, (id) => byPosting.get(id)?.length ?? 0, primary);
  await placeMail(tx, { rows, mails: mails.filter((mail) => placeOf(mail).isSettled), postings }, primary);
  const reviewed = mails.flatMap((mail) => (mail.findings.length > 0 && placeOf(mail).postingId) || []);
  if (reviewed.length > 0) await deriveAiFindings(tx, reviewed);
}

/** Writes new mail with its place in a posting. What cannot be placed cheaply yet is left pending. */
export async function threadArrivals(tx: Queryable, arriving: Mail[]): Promise<void> {
  const posted = new Set<string>();
  for (const { summary } of arriving) {
    if (summary.part || summary.references.some((id) => posted.has(id))) posted.add(summary.messageId);
  }
  const withParts = arriving.filter(({ summary }) => posted.has(summary.messageId));
  const keys = withParts.flatMap(({ summary }) => threadKeys(summary));
  if (withParts.length > 0) await threadMessages(tx, await holdersOfKeys(tx, keys), withParts);
  const others = arriving.filter(({ summary }) => !posted.has(summary.messageId));
  for (const [circleId, own] of groupBy(others, (row) => row.circleId)) await appendReplies(tx, own, circleId);
}
