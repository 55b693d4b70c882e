import type { Prisma } from "../generated/client";

/** A column as it is stored, or with the SQL of what a visitor gets in its place. */
type Field = string | [column: string, shown: string];

/** The title of a log with no crash in it quotes that log. */
const title = (column: string): Field => [column, `regexp_replace("${column}", '^(Unrecognised log): .*', '\\1')`];

/** All that a visitor of a public installation may read. Any other column is null, and any other table is empty. */
export const VISITOR_FIELDS: Partial<Record<Prisma.ModelName, Field[]>> = {
  Cluster: [
    ...["id", "leadBugId", title("title"), "type", "impact", "status", "closedAt", "fixHash", "fixTitle", "subsystems"],
    ...["bugCount", "reportCount", "hasReproducer", "isRecurrence", "isSample"],
    ...["firstSeenAt", "lastSeenAt", "arrivedAt"],
  ],
  Bug: [
    ...["id", "clusterId", title("title"), title("baseTitle"), "sequence", "altTitles", "type", "impact", "isSample"],
    ...["splitFromId", "absorbedById", "primaryReportId", "function", "frames", "guiltyFile", "subsystem"],
    ...["reportCount", "firstSeenAt", "lastSeenAt"],
  ],
  Report: [
    ...["id", "bugId", title("title"), "type", "impact", "corrupted", "function", "guiltyFile", "crash"],
    ...["kernelVersion", "kernelCommit", "seenAt", "dated", "receivedAt", "source", "parserVersion"],
    // Between its stacks, a report's text may hold anything: memory, the command line, a fuzzer's programs.
    ["text", "''"],
    // Other addresses may be those of an inside server.
    ["kernelRepository", `CASE WHEN "kernelRepository" ~ '^\\w+://git\\.kernel\\.org/' THEN "kernelRepository" END`],
  ],
  OutsideId: ["id", "source", "rank", "bugId"],
  Evidence: [
    ...["id", "bugId", "contentHash", "kind", "commitHash", "commitTitle", "commitDate", "commitKeys", "statedAt"],
    // Why a bug was closed is in someone's own words.
    ["basis", "CASE WHEN kind <> 'closed' THEN basis END"],
  ],
};

// Bounded, so that a long run of word characters is not scanned again from each position. The text may be JSON, whose
// escapes are stepped over.
const ADDRESS = /(\\u[\da-f]{4}|\\[bfnrt\\])|[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,6}[a-z]{2,24}\b/gi;

/** A mail address may stand in any text, such as a title. */
export function withoutAddresses<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutAddresses) as Value;
  return typeof value === "string" && value.includes("@")
    ? (value.replace(ADDRESS, (_, escaped) => escaped ?? "(address hidden)") as Value)
    : value;
}
