import { insertRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { readSashikoFindings } from "@/lib/series/sashiko";
import type { SavedPosting } from "./save-postings";

/** Stores the findings in an AI reviewer's mail as unverified claims. One that is stored already is left as it is. */
export async function saveMailFindings(tx: Queryable, postings: SavedPosting[]): Promise<void> {
  const reviews = postings.flatMap(({ thread }) => thread.replies.filter(({ mail }) => mail.findings.length > 0));
  if (reviews.length === 0) return;
  const messages = await tx.message.findMany({
    where: { messageId: { in: reviews.map(({ mail }) => mail.messageId) } },
    select: { id: true, messageId: true, postingId: true, patchNumber: true, fromAddress: true, body: true },
  });
  const rows = messages.flatMap((message) =>
    readSashikoFindings({ from: { name: "", address: message.fromAddress }, body: message.body }).map(
      (finding, index) => ({
        importKey: `mail:${message.messageId}:${index + 1}`,
        postingId: message.postingId,
        messageId: message.id,
        text: finding.text,
        severity: finding.severity,
        preExisting: finding.preExisting,
        authorName: "Sashiko",
        byAi: true,
      }),
    ),
  );
  await insertRows(tx, "Finding", rows, "skip");
}
