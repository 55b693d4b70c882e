import { Prisma, type Queryable } from "./client";

type Reference = { table: string; column: string; isUnique: boolean };

/**
 * Deletes a posting that turned out to be part of another, after moving its reviews, costs and everything else
 * there. The tables are read from the catalog, so that one added later cannot be forgotten and lose its rows.
 */
export async function absorbPosting(tx: Queryable, absorbedId: number, keptId: number): Promise<void> {
  const references = await tx.$queryRaw<Reference[]>`
    SELECT c.conrelid::regclass::text AS "table", quote_ident(a.attname) AS "column",
      EXISTS (SELECT FROM pg_index i WHERE i.indrelid = c.conrelid AND i.indisunique AND a.attnum = ANY(i.indkey)) AS "isUnique"
    FROM pg_constraint c JOIN pg_attribute a ON a.attrelid = c.conrelid AND a.attnum = c.conkey[1]
    WHERE c.contype = 'f' AND c.confrelid = '"Posting"'::regclass`;
  for (const reference of references) {
    const [table, column] = [Prisma.raw(reference.table), Prisma.raw(reference.column)];
    await tx.$executeRaw`
      UPDATE ${table} SET ${column} = ${keptId} WHERE ${column} = ${absorbedId}
        AND NOT (${reference.isUnique} AND EXISTS (SELECT FROM ${table} WHERE ${column} = ${keptId}))`;
  }
  await tx.$executeRaw`
    UPDATE "VersionDecision" SET "otherPostingIds" = array_replace("otherPostingIds", ${absorbedId}::int, ${keptId}::int)
    WHERE ${absorbedId}::int = ANY("otherPostingIds")`;
  const { seriesId } = await tx.posting.delete({ where: { id: absorbedId }, select: { seriesId: true } });
  await tx.posting.updateMany({ where: { seriesId }, data: { pending: true } });
  await tx.series.deleteMany({ where: { id: seriesId, postings: { none: {} } } });
}
