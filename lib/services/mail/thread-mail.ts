import { groupBy, unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { messageSummaries } from "@/lib/db/queries/messages";
import { linkedIds } from "@/lib/db/shared-keys";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import { threadPostings } from "@/lib/series/thread";
import { deriveAiFindings } from "@/lib/services/postings/derive-ai-findings";
import { loadKnownPeople } from "@/lib/services/postings/known-people";
import { savePatches } from "@/lib/services/postings/save-patches";
import { savePostings } from "@/lib/services/postings/save-postings";
import { applyRegzbot } from "./apply-regzbot";
import { rereadOutdatedMail } from "./message-rows";
import { type Mail, placeMail } from "./place-mail";

async function threadCircle(tx: Queryable, rows: Mail[], circleId: number | null): Promise<number[]> {
  const { primary, withBotKnown } = await loadKnownPeople(tx);
  const mails = rows.map(({ summary }) => withBotKnown(summary));
  const formerIds = unique(rows.flatMap(({ postingId }) => postingId ?? []));
  const postings = await savePostings(tx, threadPostings(mails), formerIds, primary, circleId);
  const postingIds = postings.map(({ id }) => id);
  const patches = new Map(
    rows.flatMap(({ summary, arrived }) => (arrived ? [[summary.messageId, arrived.patch]] : [])),
  );
  const settled = mails.filter((_, index) => !rows[index]?.pending);
  await savePatches(tx, postings, patches);
  await placeMail(tx, { rows, mails, postings }, primary);
  await applyRegzbot(tx, settled, circleId);
  await deriveAiFindings(tx, postingIds);
  return postingIds;
}

/** Threads these stored messages, those that are arriving, and all that they may affect. Returns their postings' ids. */
export function threadMessages(tx: Queryable, ids: number[], arriving: Mail[] = []): Promise<number[]> {
  return seeingEveryRow(tx, async () => {
    const linked = await linkedIds(tx, "ThreadKey", ids);
    while (await rereadOutdatedMail(tx, linked));
    // A command for regzbot waits for the reports in arriving mail, which are stored after it.
    const rows = [...(await messageSummaries(tx, linked)), ...arriving].map((row) => ({
      ...row,
      pending: arriving.length > 0 && row.summary.regzbot.length > 0,
    }));
    const postingIds: number[] = [];
    // Private mail must leave no trace on a posting that others see, not even in its count of replies.
    for (const [circleId, own] of groupBy(rows, (row) => row.circleId)) {
      postingIds.push(...(await threadCircle(tx, own, circleId)));
    }
    return postingIds;
  });
}
