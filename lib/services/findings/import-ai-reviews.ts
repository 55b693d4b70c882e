import type { Database } from "@/lib/db/client";
import { SASHIKO } from "@/lib/series/sashiko";
import { changingIdentity } from "@/lib/services/identity/refresh";
import { deriveAiFindings } from "@/lib/services/postings/derive-ai-findings";
import { readSashikoJson, type SashikoReview } from "@/lib/sources/sashiko-json";

/** Counts reviews. One whose patch is not here yet is kept, and shows when that mail arrives. */
export async function importAiReviews(
  db: Database,
  json: unknown,
): Promise<{ added: number; unchanged: number; problems: string[] }> {
  const { reviews, problems } = readSashikoJson(json);
  const counts = { added: 0, unchanged: 0 };
  for (const review of reviews) {
    const stored = await db.aiReview.findUnique({ where: { importKey: review.key }, select: { messageId: true } });
    const messageId = stored?.messageId ?? review.messageId ?? (await patchTitled(db, review));
    if (!messageId) {
      problems.push(
        "The review names no Message-ID, and not exactly one patch has its title. Import /api/patchset's JSON.",
      );
      continue;
    }
    const { key: importKey, model, tokens, claims, reviewedAt } = review;
    const usage = { inputTokens: tokens.input, outputTokens: tokens.output, cachedTokens: tokens.cached };
    const { count } = await db.aiReview.createMany({
      data: { importKey, reviewer: SASHIKO, messageId, model, ...usage, claims, reviewedAt },
      skipDuplicates: true,
    });
    counts[count > 0 ? "added" : "unchanged"]++;
  }
  await changingIdentity(db, (tx) => deriveAiFindings(tx, []));
  return { ...counts, problems };
}

async function patchTitled(db: Database, { openingLines }: SashikoReview): Promise<string | undefined> {
  const patches = await db.patch.findMany({
    where: { title: { in: openingLines.filter(Boolean) } },
    select: { messageId: true },
    take: 2,
  });
  return patches.length === 1 ? patches[0]?.messageId : undefined;
}
