import type pg from "pg";
import { z } from "zod";
import { readMigrations } from "../migrate";

// A backup is gzipped JSON Lines: a header; for each table a ["table", name] line and then its rows as objects;
// ["sequence", name, value] lines; and ["end", rowCount]. The header names the migrations that the rows fit, so a
// later release restores them into that schema and migrates from there.

export const BACKUP_FORMAT = "oopsdesk-backup";
export const BACKUP_VERSION = 1;

export const headerSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  version: z.number(),
  createdAt: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
});

export type Header = z.output<typeof headerSchema>;

export const markerSchema = z.union([
  z.tuple([z.literal("table"), z.string()]),
  z.tuple([z.literal("sequence"), z.string(), z.string()]),
  z.tuple([z.literal("end"), z.number()]),
]);

export type Marker = z.output<typeof markerSchema>;

/** What our migrations have ever created, since a database may hold other programs' tables too. */
export function namesFromMigrations(kind: "TABLE" | "TYPE"): string[] {
  const pattern = new RegExp(`(?:CREATE ${kind}|RENAME TO) "(\\w+)"`, "g");
  return readMigrations().flatMap(({ sql }) => [...sql.matchAll(pattern)].map((match) => match[1] as string));
}

export async function ownTables(client: pg.Client): Promise<string[]> {
  const { rows } = await client.query(
    "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema() AND tablename = ANY($1) ORDER BY 1",
    [namesFromMigrations("TABLE")],
  );
  return rows.map((row) => row.name);
}
