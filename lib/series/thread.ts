import { isMadeUpId } from "@/lib/mail/message";
import { regzbotLinks } from "@/lib/reports/regzbot";
import type { MailSummary } from "./summary";

/**
 * Which messages make up one posting. A thread is not a posting:
 *
 *   [PATCH 0/2]            cover of v1
 *     [PATCH 1/2]          patch 1 of v1
 *       Re: [PATCH 1/2]    reply to v1, about patch 1
 *     [PATCH 2/2]          patch 2 of v1
 *     [PATCH v2 0/2]       cover of v2, with its own patches and replies
 */
export type PostingThread = {
  root: MailSummary;
  cover: MailSummary | null;
  /** By their number. */
  patches: MailSummary[];
  /** Oldest first. `patchIndex` is the patch that it hangs under, or null under the cover letter. */
  replies: { mail: MailSummary; patchIndex: number | null }[];
};

type Group = { root: MailSummary; parts: Map<number, MailSummary> };

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

export function partNumber({ subject }: MailSummary): number {
  return subject.part ?? 1;
}

function oldestFirst(a: MailSummary, b: MailSummary): number {
  return (a.sentAt ?? 0) - (b.sentAt ?? 0) || Number(a.messageId > b.messageId) - Number(a.messageId < b.messageId);
}

function timeApart(a: MailSummary, b: MailSummary): number {
  return Math.abs((a.sentAt ?? 0) - (b.sentAt ?? 0));
}

/** Parts that nothing threads together can still be found by their sender and prefix. */
function batchKeys(mail: MailSummary): string[] {
  const { total, version, labels } = mail.subject;
  if (!mail.part || total === null || (total === 1 && mail.subject.part === 1 && mail.references.length > 0)) return [];
  const batch = `batch ${mail.from.address} v${version ?? 1} ${total} ${labels.join(",")}`.slice(0, 400);
  // A patch file's date is its commit's, which says nothing about the other files.
  if (isMadeUpId(mail.messageId)) return [batch];
  return [...new Set([-HOUR, HOUR].map((shift) => `${batch} ${Math.floor(((mail.sentAt ?? 0) + shift) / DAY)}`))];
}

/**
 * Messages affect each other's place only through shared keys. So `threadPostings` gives the same answer for a set
 * that is closed under these keys as for the whole archive, and stored mail can be threaded a little at a time.
 */
export function threadKeys(mail: MailSummary): string[] {
  return [mail.messageId, ...mail.references, ...batchKeys(mail), ...regzbotLinks(mail.regzbot)];
}

function continuesThread({ root, parts }: Group, mail: MailSummary): boolean {
  const [theirs, ours] = [root.subject, mail.subject];
  if (parts.has(partNumber(mail))) return false;
  const sameSender = root.from.address === mail.from.address;
  const sentTogether = timeApart(root, mail) <= HOUR;
  if (theirs.total === null) return root.isPull && sameSender && sentTogether;
  if ((theirs.version ?? 1) === (ours.version ?? 1) && theirs.total === (ours.total ?? 1)) {
    return sameSender || sentTogether || isMadeUpId(mail.messageId);
  }
  // A cover letter is edited by hand, so its version or total may disagree with its patches'.
  const isUnderCover = theirs.part === 0 && mail.references.at(-1) === root.messageId;
  return isUnderCover && sameSender && sentTogether && (ours.total !== null || theirs.total === 1);
}

function continuesBatch({ root, parts }: Group, mail: MailSummary): boolean {
  return !parts.has(partNumber(mail)) && (isMadeUpId(mail.messageId) || timeApart(root, mail) <= HOUR);
}

/** Some mailers add no "Re:", and the answer to a cover letter then looks like one. */
function answersCover(mail: MailSummary, parent: MailSummary | undefined): boolean {
  if (!parent || mail.subject.part !== 0) return false;
  const repeatsSubject = parent.subject.title === mail.subject.title && parent.subject.version === mail.subject.version;
  return repeatsSubject && parent.from.address !== mail.from.address;
}

function groupParts(byId: Map<string, MailSummary>): Map<string, Group> {
  const groupOf = new Map<string, Group>();
  const batches = new Map<string, Group[]>();
  const parts = [...byId.values()]
    .filter((mail) => mail.part && !answersCover(mail, byId.get(mail.references.at(-1) ?? "")))
    .sort((a, b) => partNumber(a) - partNumber(b) || oldestFirst(a, b));
  for (const mail of parts) {
    const parent = mail.references.at(-1);
    const keys = batchKeys(mail);
    const threaded = mail.references.flatMap((id) => groupOf.get(id) ?? []).findLast((g) => continuesThread(g, mail));
    const isSibling = ({ root }: Group): number => Number(root.references.at(-1) === parent);
    const nearestInBatch = (): Group | undefined =>
      keys
        .flatMap((key) => batches.get(key) ?? [])
        .filter((group) => continuesBatch(group, mail))
        .sort((a, b) => isSibling(b) - isSibling(a) || timeApart(a.root, mail) - timeApart(b.root, mail))[0];
    const group = threaded ?? nearestInBatch() ?? { root: mail, parts: new Map() };
    for (const key of group.root === mail ? keys : []) batches.set(key, [...(batches.get(key) ?? []), group]);
    group.parts.set(partNumber(mail), mail);
    groupOf.set(mail.messageId, group);
  }
  return groupOf;
}

/** The nearest cover or patch above each message, going past messages that are missing. */
function nearestParts(byId: Map<string, MailSummary>, isPart: (id: string) => boolean): Map<string, string | null> {
  const nearest = new Map<string, string | null>();
  for (const start of [...byId.values()].sort(oldestFirst)) {
    const path = new Set<MailSummary>();
    let mail: MailSummary | undefined = start;
    while (mail && !isPart(mail.messageId) && !nearest.has(mail.messageId) && !path.has(mail)) {
      path.add(mail);
      mail = byId.get(mail.references.findLast((id) => byId.has(id)) ?? "");
    }
    let found = mail && (isPart(mail.messageId) ? mail.messageId : nearest.get(mail.messageId));
    for (const { messageId, references } of [...path].reverse()) {
      found ??= references.findLast(isPart);
      nearest.set(messageId, found ?? null);
    }
  }
  return nearest;
}

export function inOrder(replies: PostingThread["replies"]): PostingThread["replies"] {
  return replies.sort((a, b) => oldestFirst(a.mail, b.mail));
}

/** Oldest first, whatever the order of the messages. */
export function threadPostings(mails: Iterable<MailSummary>): PostingThread[] {
  const byId = new Map([...mails].map((mail) => [mail.messageId, mail]));
  const groupOf = groupParts(byId);
  const threads = new Map<Group | undefined, PostingThread>();
  for (const group of new Set(groupOf.values())) {
    const patches = [...group.parts].flatMap(([number, mail]) => (number > 0 ? [mail] : []));
    threads.set(group, { root: group.root, cover: group.parts.get(0) ?? null, patches, replies: [] });
  }
  for (const [messageId, partId] of nearestParts(byId, (id) => groupOf.has(id))) {
    const [mail, part] = [byId.get(messageId), byId.get(partId ?? "")];
    if (mail && part)
      threads.get(groupOf.get(part.messageId))?.replies.push({ mail, patchIndex: partNumber(part) || null });
  }
  for (const { replies } of threads.values()) inOrder(replies);
  return [...threads.values()].sort((a, b) => oldestFirst(a.root, b.root));
}
