import { chunked, unique } from "@/lib/collections";
import type { RowProblem } from "@/lib/csv/read";
import type { Database, Prisma, Queryable } from "@/lib/db/client";
import { isRefusal, Refusal } from "@/lib/errors";
import { parseSubject } from "@/lib/series/subject";
import { type Actor, signedBy } from "@/lib/services/actor";
import { mayWithdraw } from "@/lib/services/own-records";
import { type CostRow, readCostCsv } from "@/lib/sources/cost-csv";
import { DAY_MS } from "@/lib/text/dates";
import { loadRates } from "./cost-settings";
import { entriesMissingFrom, refuseIfEdited } from "./edited-rows";
import { paidColumns, renewDisclosure } from "./ledger-entries";
import {
  importKey,
  loadNamedRows,
  type NamedEntry,
  nameStoredRows,
  type Standing,
  standingsOf,
} from "./stored-cost-rows";

type Target = { id: number; seriesId: number; version: number; postedAt: Date };

const ROWS_PER_WRITE = 500;

/** `notes` are about rows that went in. */
type Outcome = { added: number; unchanged: number; problems: RowProblem[]; notes: RowProblem[] };

/** Looks each name up once. */
function remembered<Key, Value>(load: (key: Key) => Promise<Value>): (key: Key) => Promise<Value> {
  const known = new Map<string, Promise<Value>>();
  return (key) => {
    const name = JSON.stringify(key);
    if (!known.has(name)) known.set(name, load(key));
    return known.get(name) as Promise<Value>;
  };
}

/**
 * Counts rows; one that replaces its earlier figures counts as added. A row whose series is not here yet is a problem,
 * and goes in when the file is imported again.
 */
export async function importCosts(db: Database, actor: Actor, bytes: Uint8Array): Promise<Outcome> {
  const { rows, problems } = readCostCsv(bytes, (await loadRates(db)).currency);
  if (rows.length + problems.length === 0) throw new Refusal("invalid_input", "The table has a header but no rows.");
  const outcome: Outcome = { added: 0, unchanged: 0, problems, notes: [] };
  const postingsOf = remembered((series: CostRow["series"]) => postingsNamed(db, series));
  const missingOf = remembered((seriesId: number) => entriesMissingFrom(db, rows, seriesId));
  const named = await loadNamedRows(db);
  const standings = new Map<CostRow, Standing | Refusal>();
  for (const batch of chunked(rows, ROWS_PER_WRITE)) {
    const standingOf = await standingsOf(db, batch, named);
    for (const row of batch) standings.set(row, standingOf(row));
  }
  const isKnown = [...standings.values()].some((standing) => !isRefusal(standing) && standing.isStored);

  const plan = async (row: CostRow, { replaces = [] }: Standing): Promise<Prisma.CostEntryCreateManyInput[]> => {
    const posting = choosePosting(await postingsOf(row.series), row);
    for (const entry of replaces) requireMayReplace(actor, entry, posting);
    if (!row.costId && !row.entryId) {
      const own = (await missingOf(posting.seriesId)).filter((entry) => mayWithdraw(actor, entry));
      refuseIfEdited(row, row.date ?? posting.postedAt, own, isKnown);
    }
    return entriesOf(row, posting, actor);
  };
  for (const batch of chunked([...standings], ROWS_PER_WRITE)) {
    const data: Prisma.CostEntryCreateManyInput[] = [];
    const replacedIds: number[] = [];
    const toName: CostRow[] = [];
    for (const [row, standing] of batch) {
      try {
        if (isRefusal(standing)) throw standing;
        if (standing.lacksId) toName.push(row);
        if (!standing.isStored) {
          data.push(...(await plan(row, standing)));
          replacedIds.push(...(standing.replaces ?? []).map(({ id }) => id));
        }
        outcome[standing.isStored ? "unchanged" : "added"]++;
        outcome.notes.push(...row.unknowns.map((message) => ({ line: row.line, message })));
      } catch (error) {
        if (!isRefusal(error)) throw error;
        problems.push({ line: row.line, message: error.message });
      }
    }
    await db.$transaction(async (tx) => {
      await nameStoredRows(tx, toName);
      await tx.costEntry.deleteMany({ where: { id: { in: replacedIds } } });
      await tx.costEntry.createMany({ data, skipDuplicates: true });
    });
    await renewDisclosure(db, data);
  }
  problems.sort((a, b) => a.line - b.line);
  return outcome;
}

/** Two sheets that both count from 1 must not overwrite each other. */
function requireMayReplace(actor: Actor, entry: NamedEntry, posting: Target): void {
  if (entry.posting?.seriesId !== posting.seriesId) {
    throw new Refusal(
      "conflict",
      "This cost id belongs to a cost of another series. Use another, or remove that cost.",
    );
  }
  if (!mayWithdraw(actor, entry)) {
    throw new Refusal("forbidden", `${entry.actorName} imported this cost id. Only they or an admin can change it.`);
  }
}

async function postingsNamed(db: Queryable, { messageId, title }: CostRow["series"]): Promise<Target[]> {
  const select = { id: true, seriesId: true, version: true, postedAt: true };
  const [, linkedId] =
    /\/series\/(\d{1,9})(?:[?#/]|$)/.exec(/patchwork/i.test(messageId) ? "" : messageId || title) ?? [];
  const ids = unique([messageId, title].flatMap(messageIdsIn));
  const searches: (Prisma.PostingWhereInput | null)[] = [
    ids.length > 0 ? { messages: { some: { messageId: { in: ids } } } } : null,
    linkedId ? { series: { postings: { some: { id: Number(linkedId) } } } } : null,
    // `in`, because Prisma reads % and _ as wildcards in an insensitive `equals`.
    title
      ? { series: { postings: { some: { title: { in: [title, parseSubject(title).title], mode: "insensitive" } } } } }
      : null,
  ];
  for (const where of searches) {
    const found = where ? await db.posting.findMany({ where, select, orderBy: { position: "asc" } }) : [];
    if (found.length > 0) return found;
  }
  return [];
}

/** A bare Message-ID, or one inside an archive's link. */
function messageIdsIn(text: string): string[] {
  const parts = [text, ...text.replaceAll("%40", "@").split(/[/#?]/)];
  return parts.map((part) => part.replace(/^<|>$/g, "")).filter((part) => /^\S+@\S+$/.test(part));
}

/** The version named, else the one that the date falls on, else the latest. */
function choosePosting(postings: Target[], { series, date, entries }: CostRow): Target {
  const name = `"${(series.title || series.messageId).slice(0, 100)}"`;
  const seriesCount = unique(postings.map((posting) => posting.seriesId)).length;
  if (seriesCount === 0)
    throw new Refusal("not_found", `No series is called ${name}. Import its mail, then this file again.`);
  if (seriesCount > 1)
    throw new Refusal("conflict", `${seriesCount} series are called ${name}. Add a Message-ID column.`);
  const version = series.version ?? (/^\[[^\]]*v\d/i.test(series.title) ? parseSubject(series.title).version : null);
  const versions = postings.filter((posting) => version === null || posting.version === version);
  const daysAfter = (posting: Target): number =>
    Math.floor(+(date ?? 0) / DAY_MS) - Math.floor(+posting.postedAt / DAY_MS);
  // A version is written before it is posted, and reviewed after.
  const dated = entries.every((entry) => entry.side === "generation")
    ? versions.find((posting) => daysAfter(posting) <= 0)
    : versions.findLast((posting) => daysAfter(posting) >= 0);
  const chosen = (date && dated) || versions.at(-1);
  if (!chosen) throw new Refusal("not_found", `${name} has no version ${version}.`);
  return chosen;
}

function entriesOf(row: CostRow, posting: Target, actor: Actor): Prisma.CostEntryCreateManyInput[] {
  return row.entries.map(({ tokens, money, person, ...entry }, position) => ({
    ...entry,
    ...signedBy(actor),
    ...{ inputTokens: tokens.input, outputTokens: tokens.output, cachedTokens: tokens.cached },
    ...paidColumns(money, row.currency),
    postingId: posting.id,
    importKey: importKey(row, position),
    spentBy: person?.slice(0, 200),
    spentAt: row.date ?? posting.postedAt,
    note: row.note || null,
  }));
}
