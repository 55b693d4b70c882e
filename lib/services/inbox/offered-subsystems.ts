import { unique } from "@/lib/collections";
import type { Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { routePaths } from "@/lib/subsystem/route";

/** The subsystems of the MAINTAINERS sections that list one of these addresses. */
export async function offeredSubsystems(db: Queryable, addresses: string[]): Promise<string[]> {
  const sections = await read<{ filePatterns: string[] }>(db)`
    SELECT "filePatterns" FROM "MaintainerSection" WHERE EXISTS (
      SELECT FROM unnest(maintainers || reviewers) AS person
      WHERE substring(lower(person) FROM '[^\\s<]+@[^\\s>]+') = ANY(${addresses}::text[]))`;
  return unique(sections.flatMap(({ filePatterns }) => routePaths(filePatterns)[0]?.name ?? [])).sort();
}
