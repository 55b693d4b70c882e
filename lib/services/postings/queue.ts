import type { Prisma, Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { MADE_UP_DOMAIN } from "@/lib/mail/message";
import { STALE_DAYS } from "@/lib/series/queue";
import { DAY_MS } from "@/lib/text/dates";
import { liveMailSources } from "./stale-sources";

/** With no mail for this long, and no source that should bring some, the mailbox is an archive, and waits are measured to its end. */
const LIVE_WITHIN_DAYS = 14;

/** The moment that waits and silences are measured to. */
export async function queueMoment(db: Queryable, now = new Date()): Promise<Date> {
  const [sources, [newest]] = await Promise.all([
    liveMailSources(db),
    // A patch that was attached here today does not show that the mailbox is up to date.
    read<{ lastActivityAt: Date }>(db)`
      SELECT "lastActivityAt" FROM "Posting" p
      WHERE "lastActivityAt" <= now() AND NOT (SELECT "isSample" FROM "Series" WHERE id = "seriesId")
        AND "rootMessageId" NOT LIKE ${`%${MADE_UP_DOMAIN}`} AND NOT EXISTS (SELECT FROM "Submission" WHERE "postingId" = p.id)
      ORDER BY 1 DESC LIMIT 1`,
  ]);
  if (sources.length > 0) return now;
  const lastMail = newest?.lastActivityAt ?? now;
  return +now - +lastMail > LIVE_WITHIN_DAYS * DAY_MS ? lastMail : now;
}

export function freshSince(moment: Date): Date {
  return new Date(+moment - STALE_DAYS * DAY_MS);
}

/** The queue: the series whose next move is a maintainer's, and that have not gone stale. */
export function inQueue(moment: Date): Prisma.SeriesWhereInput {
  return { waitingSince: { not: null }, lastActivityAt: { gte: freshSince(moment) } };
}

export function goneStale(moment: Date): Prisma.SeriesWhereInput {
  return { kind: "patches", fate: "unknown", lastActivityAt: { lt: freshSince(moment) } };
}
