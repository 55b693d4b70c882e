import { unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Candidate, Queryable } from "@/lib/db/client";
import { candidateLinks } from "@/lib/db/queries/candidates";
import { recordCandidateEvents } from "@/lib/db/queries/record-events";
import { seeingEveryRow } from "@/lib/db/visibility/scoped-database";
import { lockSeries } from "@/lib/services/identity/refresh";
import { derivePostedFixes } from "./derive-posted-fixes";

/** Makes these series the candidates of the bugs that they name or were attached to, and of no others. */
export function deriveCandidates(tx: Queryable, seriesIds: number[]): Promise<void> {
  return seeingEveryRow(tx, () => relink(tx, seriesIds));
}

async function relink(tx: Queryable, seriesIds: number[]): Promise<void> {
  const links = await candidateLinks(tx, seriesIds);
  const key = ({ seriesId, bugId, link }: Pick<Candidate, "seriesId" | "bugId" | "link">): string =>
    `${seriesId} ${bugId} ${link}`;
  const wanted = new Map(links.flatMap(({ attached, ...link }) => (attached ? [[key(link), link]] : [])));
  const stored = await tx.candidate.findMany({ where: { seriesId: { in: seriesIds } } });
  const stale = stored.filter((row) => !wanted.delete(key(row)));
  if (stale.length > 0) await tx.candidate.deleteMany({ where: { id: { in: stale.map(({ id }) => id) } } });
  await insertRows(tx, "Candidate", [...wanted.values()]);
  if (wanted.size > 0) await recordCandidateEvents(tx, seriesIds);
  await derivePostedFixes(tx, unique([...stored, ...wanted.values()].map(({ bugId }) => bugId)));
}

/** For bugs that arrive after the series that names them. A pending posting is linked once its series is known. */
export async function linkSeriesNaming(tx: Queryable, outsideIds: string[]): Promise<void> {
  if (outsideIds.length === 0) return;
  await lockSeries(tx);
  const postings = await tx.posting.findMany({
    where: { syzbotIds: { hasSome: outsideIds }, pending: false },
    select: { seriesId: true },
  });
  if (postings.length > 0)
    await deriveCandidates(
      tx,
      postings.map(({ seriesId }) => seriesId),
    );
}
