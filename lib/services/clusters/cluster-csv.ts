import { writeCsv } from "@/lib/csv/write";
import type { Database } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { formatCount } from "@/lib/text/count";
import { type ClusterQuery, type ClusterRow, listClusters } from "./list-clusters";

const ROWS_PER_QUERY = 500;
const MOST_ROWS = 20_000;

const COLUMNS = [
  "id",
  "title",
  "status",
  "type",
  "impact",
  "subsystems",
  "guiltyFile",
  "bugCount",
  "reportCount",
  "hasReproducer",
  "candidateCount",
  "firstSeenAt",
  "lastSeenAt",
  "fixHash",
  "fixTitle",
  "isSample",
] as const;

/** Every cluster that passes the filters, not just one page. */
export async function clustersAsCsv(db: Database, query: ClusterQuery): Promise<string> {
  const rows: ClusterRow[] = [];
  for (let page = 1, isLast = false; !isLast; page++) {
    const { items, total } = await listClusters(db, { ...query, page, perPage: ROWS_PER_QUERY });
    if (total > MOST_ROWS)
      throw new Refusal("too_large", `An export holds at most ${formatCount(MOST_ROWS)} clusters. Add a filter.`);
    rows.push(...items);
    isLast = items.length < ROWS_PER_QUERY;
  }
  return writeCsv(
    COLUMNS,
    rows.map((row) => COLUMNS.map((column) => (column === "subsystems" ? row.subsystems.join(" ") : row[column]))),
  );
}
