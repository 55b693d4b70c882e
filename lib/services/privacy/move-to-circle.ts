import { z } from "zod";
import type { Queryable } from "@/lib/db/client";
import { WITHDRAWAL_KEY } from "@/lib/db/queries/data-version";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import { isMadeUpId } from "@/lib/mail/message";
import { forgetSightings } from "@/lib/services/identity/apply-sightings";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { refreshClusters } from "@/lib/services/identity/refresh";
import { forgetReports } from "@/lib/services/kept-reports";
import { threadMessages } from "@/lib/services/mail/thread-mail";
import { deriveCandidates } from "@/lib/services/postings/derive-candidates";
import { pendingPostingIds, refreshSeriesOf } from "@/lib/services/postings/derive-series";
import { writeSetting } from "@/lib/services/settings";

/** Call when readers lose sight of something, so that no page shows them figures from before. */
export async function markWithdrawal(tx: Queryable): Promise<void> {
  await forgetReports(tx);
  await writeSetting(tx, { key: WITHDRAWAL_KEY, schema: z.number(), fallback: 0 }, Date.now());
}

/** Gives postings and their mail other readers. Call inside `changingIdentity`. */
export function movePostings(tx: Queryable, postingIds: number[], circleId: number | null): Promise<void> {
  return seeingEveryRow(tx, async () => {
    const where = { postingId: { in: postingIds } };
    const mail = await tx.message.updateManyAndReturn({ where, data: { circleId }, select: { id: true } });
    const mailIds = mail.map(({ id }) => id);
    await forgetSightings(tx, { mail: { id: { in: mailIds } } });
    await threadMessages(tx, mailIds);
    await refreshSeriesOf(tx, await pendingPostingIds(tx));
    await markWithdrawal(tx);
  });
}

/** A patch that was attached here, and never mailed, is known only through its bugs. */
async function ownPostings(tx: Queryable, { bugIds, circleId }: ClusterRef, to: number | null): Promise<number[]> {
  const ofCluster = { bugId: { in: bugIds } };
  // It becomes the team's only when no other private bug has it.
  const elsewhere = to === null ? { none: { NOT: ofCluster, bug: { circleId: { not: null } } } } : {};
  const series = await tx.series.findMany({
    where: { circleId, candidates: { some: { ...ofCluster, actorName: { not: null } }, ...elsewhere } },
    select: { postings: { select: { id: true, rootMessageId: true, messages: { select: { importIds: true } } } } },
  });
  const isAttached = ({ rootMessageId, messages }: (typeof series)[number]["postings"][number]): boolean =>
    isMadeUpId(rootMessageId) && messages.every(({ importIds }) => importIds.includes(0));
  return series.flatMap(({ postings }) => (postings.every(isAttached) ? postings.map(({ id }) => id) : []));
}

/** The mail that reported its crashes and the replies to that, apart from patches. */
async function moveReportMail(tx: Queryable, { bugIds, circleId }: ClusterRef, to: number | null): Promise<void> {
  const reports = await tx.report.groupBy({ by: ["mailId"], where: { bugId: { in: bugIds } } });
  const mailIds = reports.flatMap(({ mailId }) => mailId ?? []);
  if (mailIds.length === 0) return;
  // One mail may report several bugs, and stays private while one of them does.
  const stillPrivate = await tx.report.findMany({
    where: { mailId: { in: to === null ? mailIds : [] }, bug: { circleId: { not: null } } },
    select: { mailId: true },
  });
  const moving = mailIds.filter((id) => !stillPrivate.some(({ mailId }) => mailId === id));
  await tx.message.updateMany({
    where: { circleId, postingId: null, OR: [{ messageId: { in: moving } }, { references: { hasSome: moving } }] },
    data: { circleId: to },
  });
}

/** Gives a cluster other readers, and with it the patches that were attached to it. Call inside `changingIdentity`. */
export function moveCluster(tx: Queryable, cluster: ClusterRef, circleId: number | null): Promise<void> {
  return seeingEveryRow(tx, async () => {
    const { bugIds } = cluster;
    const postingIds = await ownPostings(tx, cluster, circleId);
    await forgetSightings(tx, { evidence: { bugId: { in: bugIds } } });
    await tx.bug.updateMany({ where: { id: { in: bugIds } }, data: { circleId } });
    await movePostings(tx, postingIds, circleId);
    await moveReportMail(tx, cluster, circleId);
    if (cluster.circleId === null) {
      // Nobody has agreed to send a private bug to a model.
      const data = { status: "failed", message: "Stopped: the bug was made private.", finishedAt: new Date() } as const;
      await tx.draftRun.updateMany({ where: { bugId: { in: bugIds }, status: { in: ["queued", "running"] } }, data });
    }
    const candidates = await tx.candidate.findMany({ where: { bugId: { in: bugIds } } });
    const seriesIds = candidates.map(({ seriesId }) => seriesId);
    await deriveCandidates(tx, seriesIds);
    await refreshClusters(tx, bugIds);
  });
}
