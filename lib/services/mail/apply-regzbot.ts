import { insertRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { archiveUrl } from "@/lib/mail/archive";
import { readLinks } from "@/lib/mail/links";
import type { RegzbotCommand } from "@/lib/reports/regzbot";
import type { MailSummary } from "@/lib/series/summary";
import { refreshClusters } from "@/lib/services/identity/refresh";
import { evidenceRow } from "@/lib/services/reports/prepare-record";
import type { Claim } from "@/lib/sources/bug-record";

type Reported = { id: number; bug: { id: number; title: string } };

const LEADING_HASH = /^(?:commit )?([0-9a-f]{7,40})(?![\w.])/i;

function reportsLinkedBy(tx: Queryable, keys: string[], circleId: number | null): Promise<Reported[]> {
  return tx.report.findMany({
    // Private mail leaves no trace on a bug that others see.
    where: { links: { some: { key: { in: keys } } }, bug: circleId === null ? {} : { circleId } },
    select: { id: true, bug: { select: { id: true, title: true } } },
  });
}

function claimOf({ name, value }: RegzbotCommand, other: Reported | undefined): Claim | null {
  const hash = LEADING_HASH.exec(value)?.[1];
  // A range of versions names no commit.
  if (name === "introduced") return hash ? { kind: "cause", basis: "reported", commit: { hash } } : null;
  if (name === "fix" && value) {
    return { kind: "fix", basis: "command", commit: hash ? { hash } : { title: value.replace(/^["']|["']$/g, "") } };
  }
  if (name === "resolve" || name === "invalid") return { kind: "closed", reason: name === "invalid" ? name : "fixed" };
  return name === "duplicate" && other ? { kind: "dup", title: other.bug.title } : null;
}

async function applyCommand(
  tx: Queryable,
  mail: MailSummary,
  command: RegzbotCommand,
  circleId: number | null,
): Promise<number[]> {
  const thread = [...mail.references, mail.messageId];
  const reports = await reportsLinkedBy(tx, command.about ? [command.about] : thread, circleId);
  if (reports.length === 0 && command.name === "introduced") {
    const messageId = command.about ?? thread[0];
    await tx.message.updateMany({ where: { messageId, circleId, reading: "read" }, data: { reading: "unsure" } });
  }
  const keys = ["monitor", "duplicate"].includes(command.name) ? readLinks(command.value) : [];
  const bugIds = reports.map(({ bug }) => bug.id);
  const linked = await tx.report.findMany({
    where: { links: { some: { key: { in: keys } } }, bugId: { notIn: bugIds }, bug: { circleId } },
    select: { id: true, bug: { select: { id: true, title: true } } },
    take: 1,
  });
  const claim = claimOf(command, linked[0]);
  if (!claim) {
    const links = reports.flatMap(({ id }) => keys.map((key) => ({ key, reportId: id, mailId: mail.messageId })));
    if ((await insertRows(tx, "ReportLink", links, "skip")) > 0)
      await tx.posting.updateMany({ where: { links: { hasSome: keys } }, data: { pending: true } });
    return [];
  }
  const said = { source: "regzbot", statedAt: new Date(mail.sentAt ?? 0), author: mail.from.name || mail.from.address };
  const fact = evidenceRow({ ...claim, ...said, url: archiveUrl(mail.messageId) ?? undefined });
  const { importIds } = await tx.message.findUniqueOrThrow({
    where: { messageId: mail.messageId },
    select: { importIds: true },
  });
  const rows = bugIds.map((bugId) => ({ ...fact, bugId, importIds, mailId: mail.messageId }));
  return (await insertRows(tx, "Evidence", rows, "skip")) > 0 ? bugIds : [];
}

/** Stores what the `#regzbot` commands of these mails say about the bugs that are known. Running it again adds nothing. */
export async function applyRegzbot(tx: Queryable, mails: MailSummary[], circleId: number | null): Promise<void> {
  const changed: number[] = [];
  for (const mail of mails) {
    for (const command of mail.regzbot) changed.push(...(await applyCommand(tx, mail, command, circleId)));
  }
  await refreshClusters(tx, changed);
}
