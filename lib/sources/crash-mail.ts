import { parseCrashes } from "@/lib/crash/parse";
import { archiveUrl } from "@/lib/mail/archive";
import type { MailMessage } from "@/lib/mail/message";
import { parseDiff } from "@/lib/series/diff";
import { parseSubject } from "@/lib/series/subject";
import type { BugRecord } from "./bug-record";

/**
 * The crashes in a mail that reports one, in its text or attached. Replies and patches only quote crashes that are
 * known already, and syzbot's mail has a reader of its own.
 */
export function readCrashMail(message: MailMessage): BugRecord[] {
  const { isPatch, isReply } = parseSubject(message.subject);
  const concernsSyzbot = [message.from, ...message.to, ...message.cc].some(({ address }) =>
    address.startsWith("syzbot"),
  );
  const isForwarded = /^fwd?:/i.test(message.subject);
  if (message.inReplyTo || (isReply && !isForwarded) || isPatch || concernsSyzbot || parseDiff(message.body).length > 0)
    return [];
  const origin = {
    date: message.date ?? undefined,
    url: (message.listId && archiveUrl(message.messageId)) ?? undefined,
  };
  return [message.body, ...message.attachments.map(({ text }) => text)]
    .filter((text) => parseCrashes(text).length > 0)
    .map((text) => ({ logs: [{ ...origin, bytes: Buffer.from(text) }] }));
}
