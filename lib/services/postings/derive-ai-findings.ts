import { createHash } from "node:crypto";
import { type FindingClass, suggestClass } from "@/lib/cost/finding";
import { insertRows, updateRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { parseDiff } from "@/lib/series/diff";
import { readSashikoFindings, SASHIKO, SASHIKO_ADDRESS } from "@/lib/series/sashiko";
import type { SashikoClaim } from "@/lib/sources/sashiko-json";

/** Selects Sashiko's review mails, also those that found nothing. */
const SASHIKO_MAIL = { role: "reply", fromAddress: { startsWith: SASHIKO_ADDRESS } } as const;

type Place = { postingId: number; patchId: number | null; reviewedId: string };

/**
 * Makes findings from Sashiko's mail on these postings, and from any review JSON that waited for its patch.
 * Safe to repeat: a claim is known by its patch and its words, so mail and JSON give one finding, and verdicts stay.
 */
export async function deriveAiFindings(tx: Queryable, postingIds: number[]): Promise<void> {
  await deriveFromMail(tx, postingIds);
  await applyWaitingReviews(tx);
}

async function deriveFromMail(tx: Queryable, postingIds: number[]): Promise<void> {
  const mails = await tx.message.findMany({
    where: { postingId: { in: postingIds }, ...SASHIKO_MAIL },
    select: { id: true, postingId: true, patchNumber: true, fromAddress: true, body: true, sentAt: true },
    orderBy: [{ sentAt: "asc" }, { messageId: "asc" }],
  });
  if (mails.length === 0) return;
  const postings = await tx.posting.findMany({
    where: { id: { in: mails.flatMap((mail) => mail.postingId ?? []) } },
    select: {
      id: true,
      rootMessageId: true,
      patches: { select: { id: true, number: true, messageId: true, diff: true } },
    },
  });
  const rows = mails.flatMap((mail) => {
    const posting = postings.find(({ id }) => id === mail.postingId);
    if (!posting) return [];
    const patch = posting.patches.find(({ number }) => number === mail.patchNumber);
    const reviewedId = patch?.messageId ?? posting.rootMessageId;
    const place = { postingId: posting.id, patchId: patch?.id ?? null, reviewedId };
    const claims = readSashikoFindings({ from: { name: "", address: mail.fromAddress }, body: mail.body });
    return claims.map(({ quotedLine, ...claim }) => ({
      ...findingRow(SASHIKO, { ...claim, line: lineNumberOf(patch?.diff ?? "", claim.file, quotedLine) }, place),
      messageId: mail.id,
      quote: quotedLine,
      createdAt: mail.sentAt,
    }));
  });
  const stored = await tx.finding.findMany({
    where: {
      OR: [{ importKey: { in: rows.map((row) => row.importKey) } }, { messageId: { in: mails.map(({ id }) => id) } }],
    },
    select: { id: true, importKey: true, messageId: true, text: true },
  });
  // A mail that was threaded anew keeps its findings, though their key changes with the patch.
  const byKey = new Map(stored.map(({ id, importKey }) => [importKey, id]));
  const byMail = new Map(
    stored.flatMap(({ id, importKey, messageId, text }) => (importKey ? [[messageId + text, id]] : [])),
  );
  const firsts = [...new Map(rows.toReversed().map((row) => [row.importKey, row])).values()].reverse();
  const idOf = (row: (typeof rows)[number]): number | undefined =>
    byKey.get(row.importKey) ?? byMail.get(row.messageId + row.text);
  const known = firsts.flatMap((row) => {
    const { postingId, patchId, messageId, importKey, preExisting, quote } = row;
    const id = idOf(row);
    return id === undefined ? [] : [{ id, postingId, patchId, messageId, importKey, preExisting, quote }];
  });
  await updateRows(tx, "Finding", known);
  await insertRows(
    tx,
    "Finding",
    firsts.filter((row) => idOf(row) === undefined),
    "skip",
  );
}

async function applyWaitingReviews(tx: Queryable): Promise<void> {
  const ready = await tx.$queryRaw<{ importKey: string; postingId: number; patchId: number | null }[]>`
    SELECT review."importKey", message."postingId", patch.id AS "patchId"
    FROM "AiReview" review
    JOIN "Message" message ON message."messageId" = review."messageId" AND message."postingId" IS NOT NULL
    LEFT JOIN "Patch" patch ON patch."messageId" = review."messageId"
    WHERE NOT review.applied`;
  for (const { importKey, postingId, patchId } of ready) {
    const review = await tx.aiReview.update({ where: { importKey }, data: { applied: true } });
    const { reviewer, model, inputTokens, outputTokens, cachedTokens } = review;
    const place = { postingId, patchId, reviewedId: review.messageId };
    const rows = (review.claims as SashikoClaim[]).map((claim) => findingRow(reviewer, claim, place));
    await insertRows(tx, "Finding", rows, "skip");
    await tx.costEntry.createMany({
      data: {
        ...{ side: "review", activity: "ai_review", basis: "measured", postingId, importKey },
        ...{ model, inputTokens, outputTokens, cachedTokens, spentAt: review.reviewedAt ?? undefined },
        spentBy: reviewer,
        actorName: reviewer,
      },
      skipDuplicates: true,
    });
  }
}

type FindingRow = SashikoClaim &
  Omit<Place, "reviewedId"> & {
    importKey: string;
    authorName: string;
    byAi: true;
    suggestedClass: FindingClass | null;
  };

function findingRow(reviewer: string, claim: SashikoClaim, { reviewedId, ...place }: Place): FindingRow {
  const words = claim.text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const importKey = createHash("sha256").update([reviewer, reviewedId, words].join("\0")).digest("hex").slice(0, 32);
  const suggestedClass = suggestClass(claim.text)?.findingClass ?? null;
  return { ...claim, ...place, importKey, suggestedClass, authorName: reviewer, byAi: true };
}

/** Null unless the quoted line stands exactly once in that file's diff. */
function lineNumberOf(diff: string, file: string | null, quotedLine: string | null): number | null {
  if (!file || !quotedLine) return null;
  const hunks = parseDiff(diff).find(({ path }) => path === file)?.hunks ?? [];
  const lines = hunks.flatMap((hunk) => hunk.lines).filter(({ text }) => text.trim() === quotedLine.slice(1).trim());
  return lines.length === 1 ? (lines[0]?.newNumber ?? null) : null;
}
