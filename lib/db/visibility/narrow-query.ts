import { Prisma } from "../generated/client";
import { ROW_RULES } from "./rules";
import { VISITOR_FIELDS } from "./visitor-fields";

// Row-level security would do the same, but superusers pass it, it turns off the indexes that search uses, and the
// embedded database has one session for all readers. So each query is given tables of its own, named like the real ones.

/** Who is reading: a visitor, or one of the team who is in these circles. */
export type Scope = { isVisitor: boolean; circleIds: number[] };

const READS = /^\s*(?:(WITH\s+(?:RECURSIVE\s+)?)|(?=[(\s]*(?:SELECT|TABLE|VALUES)\b))/i;
const QUOTED_NAME = /"(\w+)"/g;

function visitorColumns(table: Prisma.ModelName): string {
  const shown = new Map(VISITOR_FIELDS[table]?.map((field) => (Array.isArray(field) ? field : [field, `"${field}"`])));
  return Object.keys(Prisma[`${table}ScalarFieldEnum`])
    .map((column) => `${shown.get(column) ?? `(NULL::public."${table}")."${column}"`} AS "${column}"`)
    .join(", ");
}

function standIns({ isVisitor, circleIds }: Scope): Map<string, string> {
  const closed = `"circleId" IS NOT NULL${circleIds.length > 0 ? ` AND "circleId" NOT IN (${circleIds.join()})` : ""}`;
  const definitions = Object.values(Prisma.ModelName).flatMap((table): [string, string][] => {
    const condition = isVisitor && !VISITOR_FIELDS[table] ? "false" : ROW_RULES[table](closed);
    if (condition === "true" && !isVisitor) return [];
    const columns = isVisitor ? visitorColumns(table) : "*";
    return [[table, `"${table}" AS NOT MATERIALIZED (SELECT ${columns} FROM public."${table}" WHERE ${condition})`]];
  });
  return new Map(definitions);
}

/**
 * Rewrites a query, Prisma's or our own, so that it reads only what the scope allows. A write is left as it is, so
 * look up what it changes first. `public."Table"` reaches past the scope, for what no reader is shown.
 */
export function queryNarrower(scope: Scope): (sql: string) => string {
  const definitions = standIns(scope);
  return (sql) => {
    const start = READS.exec(sql);
    if (!start) return sql;
    const named = new Set([...sql.matchAll(QUOTED_NAME)].flatMap(([, name]) => definitions.get(name ?? "") ?? []));
    if (named.size === 0) return sql;
    const rest = sql.slice(start[0].length).replaceAll('"public".', "");
    return `${start[1] ?? "WITH "}${[...named].join(", ")}${start[1] ? ", " : " "}${rest}`;
  };
}
