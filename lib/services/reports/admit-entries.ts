import { unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { type Arrival, deletionMark, withoutDeleted } from "./arrival";
import type { LogHashes } from "./log-hash";
import { outsideKey } from "./outside-bugs";
import type { Entry } from "./prepare-record";

const logMarks = ({ sha256, exactSha256 = sha256 }: LogHashes): string[] =>
  unique([sha256, exactSha256]).map((hash) => deletionMark("log", hash));

const marksOf = (entry: Entry): string[] => [
  ...entry.outsideIds.map((id) => deletionMark("bug", outsideKey(id))),
  ...(entry.outsideIds.length === 0 ? entry.reports.flatMap(logMarks) : []),
];

/** A source goes on telling of an outside bug after one of its logs was deleted. */
async function withoutDeletedLogs(tx: Queryable, entries: Entry[], arrival: Arrival): Promise<void> {
  const reports = entries.flatMap((entry) => entry.reports);
  const kept = new Set(await withoutDeleted(tx, arrival, reports, logMarks));
  for (const entry of entries) entry.reports = entry.reports.filter((report) => kept.has(report));
}

/** The bugs of the team's that hold these entries' outside ids or logs. */
async function knownToTeam(tx: Queryable, entries: Entry[]): Promise<Map<Entry, number>> {
  const bug = { circleId: null };
  const ids = unique(entries.flatMap((entry) => entry.outsideIds.map(({ id }) => id)));
  const hashes = unique(entries.flatMap((entry) => entry.reports.map(({ sha256 }) => sha256)));
  const outside = await tx.outsideId.findMany({ where: { id: { in: ids }, bug } });
  const reports = await tx.report.findMany({
    where: { log: { sha256: { in: hashes } }, bug },
    select: { bugId: true, position: true, log: { select: { sha256: true } } },
  });
  const bugIdOf = new Map([
    ...outside.map((row) => [outsideKey(row), row.bugId] as const),
    ...reports.map(({ log, position, bugId }) => [`${log.sha256} ${position}`, bugId] as const),
  ]);
  return new Map(
    entries.flatMap((entry) => {
      const keys = [...entry.outsideIds.map(outsideKey), ...entry.reports.map((r) => `${r.sha256} ${r.position}`)];
      const bugId = keys.map((key) => bugIdOf.get(key)).find(Boolean);
      return bugId ? [[entry, bugId] as const] : [];
    }),
  );
}

/** The entries to store, and why each of the others is refused. One that an admin has deleted is in neither. */
export async function admitEntries(
  tx: Queryable,
  entries: Entry[],
  arrival: Arrival,
): Promise<{ admitted: Entry[]; refused: Map<Entry, string> }> {
  const wanted = await withoutDeleted(tx, arrival, entries, marksOf);
  await withoutDeletedLogs(tx, wanted, arrival);
  const known = arrival.circleId === null ? new Map<Entry, number>() : await knownToTeam(tx, wanted);
  const reason = (bugId: number): string =>
    `The team knows this bug as #${bugId}, so nothing private was added to it. Make that cluster private first, or import this for the team.`;
  return {
    admitted: wanted.filter((entry) => !known.has(entry)),
    refused: new Map([...known].map(([entry, bugId]) => [entry, reason(bugId)])),
  };
}
