import type { Queryable } from "@/lib/db/client";
import { reportingMail } from "@/lib/db/queries/report-links";
import { orNotFound } from "@/lib/errors";
import { draftReply, type MailDraft } from "@/lib/mail/compose";
import { wrap } from "@/lib/mail/wrap";
import { attribution, opening } from "@/lib/review/replies";
import type { Actor } from "@/lib/services/actor";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { loadMessage } from "@/lib/services/postings/load-postings";

async function news(db: Queryable, { status, fixHash, fixTitle, bugIds, hasReproducer }: ClusterRef): Promise<string> {
  const commit = fixHash ? `commit ${fixHash.slice(0, 12)}${fixTitle ? ` ("${fixTitle}")` : ""}` : `"${fixTitle}"`;
  if (status === "fixed" && (fixHash || fixTitle))
    return wrap(`This should be fixed by ${commit}. Could you confirm that?`);
  // Why it was closed is a note for the team, so the sender gives their own reason.
  if (status === "fixed" || status === "closed") return "I am closing this report.";
  if (status === "open") {
    return wrap(
      `I am looking into it.${hasReproducer ? "" : " Could you send a reproducer, your kernel's version and its configuration?"}`,
    );
  }
  const posted = await db.evidence.findFirst({
    where: { bugId: { in: bugIds }, source: "series", basis: "posted" },
    orderBy: { statedAt: "desc" },
  });
  return `${wrap(`A fix is on its way${fixHash || fixTitle ? `: ${commit}` : ""}. Could you test it?`)}${posted?.url ? `\n\n${posted.url}` : ""}`;
}

/** An answer to the mail that reported a cluster last, saying where it stands. It stores nothing. */
export async function draftReporterReply(db: Queryable, actor: Actor, cluster: ClusterRef): Promise<MailDraft> {
  const latest = await db.message.findFirst({
    where: { messageId: { in: await reportingMail(db, cluster.bugIds) } },
    select: { messageId: true },
    orderBy: { sentAt: "desc" },
  });
  const original = orNotFound(latest && (await loadMessage(db, latest.messageId)), "A mail that reports this cluster");
  const paragraphs = [
    `${attribution(original)}\n${opening(original.body)}`,
    "Thank you for the report.",
    await news(db, cluster),
    actor.name,
  ];
  return draftReply(original, `${paragraphs.join("\n\n")}\n`);
}
