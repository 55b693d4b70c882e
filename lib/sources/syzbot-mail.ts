import { archiveUrl } from "@/lib/mail/archive";
import type { MailAddress, MailMessage } from "@/lib/mail/message";
import type { BugRecord, Claim, EvidenceRecord } from "./bug-record";
import { countSyzbotCommands, readSyzbotCommands, subsystemsInSubject, titleInSubject } from "./syzbot-commands";
import { syzbotExtids, syzbotOutsideIds } from "./syzbot-json";
import {
  readBisectionNotice,
  readCrashNotice,
  readMonthlyRows,
  readTestNotice,
  type TestNotice,
} from "./syzbot-notice";

/** `requestId` is the Message-ID of the `#syz test` mail, which holds the patch. */
export type SyzbotTestResult = TestNotice & { extid: string; requestId: string | null; url?: string };

export type SyzbotMail = { records: BugRecord[]; testResult?: SyzbotTestResult };

export const SYZBOT_MAIL_SOURCE = "syzbot-mail";
const BUG_ADDRESS = /^(?:syzbot\+([0-9a-f]{20,40})@|bot\+([0-9a-f]{20,40})@syzkaller\.)/;
const BUG_IN_TEXT = /(?:\bsyzbot\+|\/bug\?extid=)([0-9a-f]{20,40})\b/;
/** syzbot passes on to the lists any command that was sent to it alone. */
const FORWARDED = /^For archival purposes, forwarding an incoming command[^*]*\*\*\*\s+Subject: (.*)\nAuthor: (.*)\n/;

/** Since this day syzbot ignores any command but `test` unless the bug's own address is in To or Cc. */
const ADDRESS_NEEDED_SINCE = new Date("2026-05-18");
/** syzbot refuses a mail with more, and carries out none of them. */
const MOST_COMMANDS_FOR_A_BUG = 3;

function extidOf({ address }: MailAddress): string | undefined {
  const [, current, oldest] = BUG_ADDRESS.exec(address) ?? [];
  return current ?? oldest;
}

/** By name too, since some lists rewrite the address. */
function isFromSyzbot({ from }: MailMessage): boolean {
  return extidOf(from) !== undefined || /^syzbot[+@]/.test(from.address) || /^syzbot(?: via |$)/.test(from.name);
}

function archiveLink({ messageId }: MailMessage): string | undefined {
  return archiveUrl(messageId) ?? undefined;
}

function idsOf(extid: string): BugRecord["outsideIds"] {
  return syzbotOutsideIds(syzbotExtids(extid));
}

/** Claims in one mail are a millisecond apart, so that `undup` and then `dup` keep their order. */
function asEvidence(message: MailMessage, claims: Claim[], author?: string): EvidenceRecord[] {
  const { date } = message;
  const url = archiveLink(message);
  return claims.map((claim, index) => {
    return {
      ...claim,
      source: SYZBOT_MAIL_SOURCE,
      author,
      url,
      statedAt: date ? new Date(date.getTime() + index) : undefined,
    };
  });
}

/** The subject of a reply to a report. A patch's subject, or a reply to one, is not the bug's title. */
function provisionalTitle(subject: string): string | undefined {
  return /\[[^\]]*\b(?:PATCH|RFC)|^#syz/i.test(subject) ? undefined : titleInSubject(subject) || undefined;
}

function readCommandMail(message: MailMessage, author: string, monthlyReport = ""): BugRecord[] {
  const { subject, body } = message;
  const text = `${subject}\n${body}`;
  const commands = readSyzbotCommands(text);
  const rowRecords = commands.flatMap(({ claim, row }) => {
    const bug = row && readMonthlyRows(`${monthlyReport}\n${body}`).find((listed) => listed.row === row);
    if (!bug) return [];
    const evidence = asEvidence(message, [claim], author);
    return { outsideIds: idsOf(bug.extid), title: bug.title, titleIsProvisional: true, evidence };
  });
  const claims = commands.flatMap(({ claim, row }) => (row === undefined ? claim : []));
  const title = provisionalTitle(subject);
  if (claims.length === 0 || /^Monthly \S+ report\b/.test(title ?? "")) return rowRecords;
  if (countSyzbotCommands(text) > MOST_COMMANDS_FOR_A_BUG) return [];
  const evidence = asEvidence(message, claims, author);
  const addressed = [...message.cc, ...message.to, message.from].map(extidOf).find(Boolean);
  if (!addressed && !(message.date && message.date < ADDRESS_NEEDED_SINCE)) return [];
  // Until then syzbot also took the first bug in the text, and without any the bug that the subject names.
  const extid = addressed ?? BUG_IN_TEXT.exec(body)?.[1];
  if (extid) return [{ outsideIds: idsOf(extid), title, titleIsProvisional: true, evidence }];
  return title && subject.includes("[syzbot]") ? [{ title, evidence }] : [];
}

function readNotice(message: MailMessage, text: string, extid: string): SyzbotMail {
  const date = message.date ?? undefined;
  const isUpstream = message.subject.startsWith("[syzbot]");
  const outsideIds = syzbotOutsideIds(syzbotExtids(extid), isUpstream ? extid : undefined);
  const bug = { outsideIds, title: titleInSubject(message.subject) || undefined };
  const crash = readCrashNotice(text, message.attachments);
  if (crash) {
    const { report, isFirst, kernelRepository, kernelCommit, configUrl } = crash;
    const origin = { date, kernelRepository, kernelCommit, configUrl, url: archiveLink(message) };
    const subsystems = isFirst ? subsystemsInSubject(message.subject) : [];
    const claims: Claim[] = subsystems.length > 0 ? [{ kind: "subsystems", subsystems }] : [];
    const record: BugRecord = {
      ...bug,
      firstSeenAt: isFirst ? date : undefined,
      logs: report ? [{ bytes: Buffer.from(`${report}\n`), ...origin }] : [],
      evidence: asEvidence(message, [...claims, ...crash.claims]),
      reproducers: crash.reproducers.map((reproducer) => ({ ...reproducer, foundAt: date })),
    };
    return { records: [record] };
  }
  const bisection = readBisectionNotice(text);
  if (bisection) {
    return {
      records: [{ ...bug, evidence: asEvidence(message, bisection.claims), reproducers: bisection.reproducers }],
    };
  }
  const test = readTestNotice(text, bug.title ?? "");
  if (test) {
    return { records: [bug], testResult: { ...test, extid, requestId: message.inReplyTo, url: archiveLink(message) } };
  }
  if (!text.startsWith("Auto-closing this bug as obsolete")) return { records: [] };
  return { records: [{ ...bug, evidence: asEvidence(message, [{ kind: "closed", reason: "obsolete" }]) }] };
}

/** Who wrote a command that syzbot passes on. Undefined for any other mail. */
export function forwardedAuthor(body: string): string | undefined {
  return FORWARDED.exec(body.trimStart())?.[2];
}

export function isMonthlyReport(message: MailMessage): boolean {
  return isFromSyzbot(message) && /^\s*Hello \S+ maintainers\/developers,/.test(message.body);
}

/** True when a command names a row of a monthly report, whose text `readSyzbotMail` then wants. */
export function refersToMonthlyReport(message: MailMessage): boolean {
  return /^#syz\s+(?:un)?set:?\s+<\d+>/m.test(message.body);
}

/** What one message says about syzbot's bugs; for most mail, nothing. */
export function readSyzbotMail(message: MailMessage, monthlyReport?: string): SyzbotMail {
  if (!isFromSyzbot(message)) return { records: readCommandMail(message, message.from.address, monthlyReport) };
  const text = message.body.replace(/^\s*(?:Hello,\s*)?/, "");
  const [heading, subject = "", author = ""] = FORWARDED.exec(text) ?? [];
  if (heading) {
    return {
      records: readCommandMail({ ...message, subject, body: text.slice(heading.length) }, author, monthlyReport),
    };
  }
  if (isMonthlyReport(message)) {
    return { records: readMonthlyRows(text).map(({ extid, title }) => ({ outsideIds: idsOf(extid), title })) };
  }
  // Any other command in syzbot's own mail is an example.
  const extid = extidOf(message.from) ?? BUG_IN_TEXT.exec(text)?.[1];
  return extid ? readNotice(message, text, extid) : { records: [] };
}
