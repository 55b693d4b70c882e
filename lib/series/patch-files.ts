import { isMadeUpId, type MailMessage } from "@/lib/mail/message";
import { parseSubject, type Subject } from "./subject";

/**
 * `git format-patch` writes no Message-ID, and each commit's own author and date, so only their order tells that
 * 1/3, 2/3 and 3/3 belong together. Pass every message of one import through the returned function, in order.
 */
export function patchFileThreader(): (message: MailMessage) => MailMessage {
  let previous: { rootId: string; subject: Subject } | null = null;
  return (message) => {
    if (!isMadeUpId(message.messageId) || message.inReplyTo) return message;
    const subject = parseSubject(message.subject);
    const last = previous?.subject;
    const continues =
      last?.total === subject.total && last.version === subject.version && (last.part ?? 1) < (subject.part ?? 0);
    const rootId = continues && previous ? previous.rootId : message.messageId;
    previous = { rootId, subject };
    return continues ? { ...message, inReplyTo: rootId, references: [rootId] } : message;
  };
}
