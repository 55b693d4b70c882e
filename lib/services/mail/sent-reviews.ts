import type { Queryable } from "@/lib/db/client";
import { unquotedText } from "@/lib/mail/quotes";
import type { PrimaryAddress } from "@/lib/series/posting";

/** Shorter comments, such as "Why?", are anyone's. */
const TELLING_LENGTH = 30;
const CLOCK_SKEW_MS = 10 * 60_000;

const flat = (text: string): string => text.replace(/\s+/g, " ").trim();

/**
 * A review's mail that comes back through the list is that review, from whichever address it was sent: its minutes are
 * not estimated again, and its findings point at it. Call after the mail has its place.
 */
export async function recogniseSentReviews(
  tx: Queryable,
  postingIds: number[],
  primary: PrimaryAddress,
): Promise<void> {
  const reviews = await tx.review.findMany({
    where: { postingId: { in: postingIds }, OR: [{ closing: { not: null } }, { comments: { some: {} } }] },
    include: { comments: true, user: { select: { email: true, addresses: true } } },
  });
  for (const { id, postingId, createdAt, comments, user } of reviews) {
    if (!user) continue;
    const own = [user.email, ...user.addresses].map(primary);
    const replies = await tx.message.findMany({
      where: {
        postingId,
        role: "reply",
        sender: { not: "bot" },
        sentAt: { gte: new Date(+createdAt - CLOCK_SKEW_MS) },
      },
      select: { id: true, body: true, fromAddress: true, patchNumber: true, sentAt: true },
      orderBy: { sentAt: "asc" },
    });
    const said = comments.map(({ text }) => flat(text)).filter((text) => text.length >= TELLING_LENGTH);
    const first = replies.find(
      ({ body, fromAddress }) =>
        own.includes(primary(fromAddress)) || said.some((text) => flat(unquotedText(body)).includes(text)),
    );
    if (!first) continue;
    const sent = replies.filter(({ fromAddress }) => fromAddress === first.fromAddress);
    await tx.review.update({ where: { id }, data: { sentAt: first.sentAt } });
    await tx.message.updateMany({ where: { id: { in: sent.map((mail) => mail.id) } }, data: { person: own[0] } });
    for (const mail of sent) {
      const where = { messageId: null, comment: { reviewId: id, patchNumber: mail.patchNumber ?? 0 } };
      await tx.finding.updateMany({ where, data: { messageId: mail.id } });
    }
  }
}
