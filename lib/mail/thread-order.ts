import { groupBy } from "@/lib/collections";

type Threaded = { messageId: string; references: string[] };

/** Each message followed by its answers, as a mail reader shows them. Messages that are level keep their order. */
export function inThreadOrder<Mail extends Threaded>(mails: Mail[]): (Mail & { depth: number })[] {
  const present = new Set(mails.map(({ messageId }) => messageId));
  const children = groupBy(mails, ({ references }) => references.findLast((id) => present.has(id)));
  const placed = new Map<string, Mail & { depth: number }>();
  // Messages that name each other as parents have no top, so every message is tried as one in the end.
  const waiting = [...(children.get(undefined) ?? []), ...mails].reverse().map((mail) => ({ ...mail, depth: 0 }));
  for (let mail = waiting.pop(); mail; mail = waiting.pop()) {
    if (placed.has(mail.messageId)) continue;
    placed.set(mail.messageId, mail);
    for (const child of children.get(mail.messageId)?.toReversed() ?? [])
      waiting.push({ ...child, depth: mail.depth + 1 });
  }
  return [...placed.values()];
}
