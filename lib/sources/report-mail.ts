import { parseCrashes } from "@/lib/crash/parse";
import { archiveUrl } from "@/lib/mail/archive";
import { ticketLinks } from "@/lib/mail/links";
import type { MailMessage } from "@/lib/mail/message";
import { unquotedText } from "@/lib/mail/quotes";
import { describedCrash, descriptionLog, routeDescription } from "@/lib/reports/described";
import { isCalledABug, judgeOpener, type OpenerKind } from "@/lib/reports/is-report";
import { blamedCommit } from "@/lib/reports/named-code";
import { readRegzbot } from "@/lib/reports/regzbot";
import { parseDiff } from "@/lib/series/diff";
import { parseSubject } from "@/lib/series/subject";
import { SUBSYSTEMS } from "@/lib/subsystem/subsystem-map";
import type { BugRecord, EvidenceRecord } from "./bug-record";

export const REPORT_MAIL_SOURCE = "mail";

type Report = { title: string; text: string; attached?: string[]; listId?: string | null; source: string };

type Origin = { date?: Date; url?: string };

/** "linux-can.vger.kernel.org" is the list of `can`. */
function listSubsystem(listId: string | null | undefined): string | undefined {
  const name = listId?.split(".")[0]?.replace(/^linux-|dev$|-devel$/, "") ?? "";
  return Object.hasOwn(SUBSYSTEMS, name) && name !== "kernel" ? name : undefined;
}

function crashTexts({ text, attached = [] }: Pick<Report, "text" | "attached">): string[] {
  return [text, ...attached].filter((one) => parseCrashes(one).length > 0);
}

/** What a person reported: its crashes if it holds any, and else the bug that it describes. */
export function reportRecords(report: Report, origin: Origin, crashes = crashTexts(report)): BugRecord[] {
  const { title, text, source } = report;
  const said = { source, statedAt: origin.date, url: origin.url };
  const commit = blamedCommit(text);
  const evidence: EvidenceRecord[] = commit ? [{ kind: "cause", basis: "reported", commit, ...said }] : [];
  const links = ticketLinks(text);
  if (crashes.length > 0)
    return crashes.map((crash) => ({ logs: [{ ...origin, bytes: Buffer.from(crash) }], evidence, links }));
  const bytes = descriptionLog(title, text);
  const subsystem = routeDescription(describedCrash(bytes.toString())) ? undefined : listSubsystem(report.listId);
  if (subsystem) evidence.push({ kind: "subsystems", subsystems: [subsystem], ...said });
  return [{ logs: [{ ...origin, bytes, isDescription: true }], evidence, links }];
}

function opensThread({ inReplyTo, subject }: MailMessage): boolean {
  return !inReplyTo && (!parseSubject(subject).isReply || /^fwd?:/i.test(subject));
}

function judgeMail(message: MailMessage, crashes: () => string[]): OpenerKind {
  const { subject, body, from, to, cc } = message;
  // syzbot's mail has a reader of its own.
  if ([from, ...to, ...cc].some(({ address }) => address.startsWith("syzbot"))) return "other";
  const isAboutPatch = /\[[^\]]*patch/i.test(subject) || parseSubject(subject).part === 0;
  const isRegression = (): boolean =>
    readRegzbot(unquotedText(body)).some(({ name, about }) => name === "introduced" && !about);
  // Replies and patches only quote crashes that are known already. An answer to a patch may report what it broke.
  if (!opensThread(message)) return isAboutPatch && body.includes("#regzbot") && isRegression() ? "report" : "other";
  if (isAboutPatch || (!isCalledABug(subject) && parseDiff(body).length > 0)) return "other";
  return crashes().length > 0 || isRegression() ? "report" : judgeOpener(subject, body);
}

/** The bugs that a mail reports. `isConfirmed` is for one that a person has said is a report. */
export function readReportMail(message: MailMessage, isConfirmed = false): { kind: OpenerKind; records: BugRecord[] } {
  const { messageId, subject, body: text, listId } = message;
  const attached = message.attachments.map((attachment) => attachment.text);
  let crashes: string[] | undefined;
  const kind = isConfirmed ? "report" : judgeMail(message, () => (crashes = crashTexts({ text, attached })));
  if (kind !== "report") return { kind, records: [] };
  const given = readRegzbot(unquotedText(text)).find(({ name, about }) => name === "title" && !about)?.value;
  const title = given || parseSubject(subject).title.replace(/^New: /, "") || "(no subject)";
  const origin = { date: message.date ?? undefined, url: (listId && archiveUrl(messageId)) ?? undefined };
  const records = reportRecords({ title, text, attached, listId, source: REPORT_MAIL_SOURCE }, origin, crashes);
  return { kind, records: records.map((record) => ({ ...record, links: [messageId, ...(record.links ?? [])] })) };
}
