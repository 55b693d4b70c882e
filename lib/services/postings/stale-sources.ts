import type { Queryable, Source } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { describeSource, type SourceConfig } from "@/lib/sources/source-config";
import { DAY_MS } from "@/lib/text/dates";

export type StaleSource = { name: string; since: Date };

/** The sources that are meant to keep a list's mail up to date. */
export async function liveMailSources(db: Queryable): Promise<Source[]> {
  const scheduled = await read<Source>(db)`SELECT * FROM "Source" WHERE "intervalMinutes" IS NOT NULL ORDER BY id`;
  return scheduled.filter(({ config }) => ["public-inbox", "patchwork"].includes((config as SourceConfig).kind));
}

/** Those of them that have brought nothing for a day longer than their schedule explains. */
export async function staleMailSources(db: Queryable, now = new Date()): Promise<StaleSource[]> {
  return (await liveMailSources(db)).flatMap(({ config, lastSuccessAt, createdAt, intervalMinutes }) => {
    const since = lastSuccessAt ?? createdAt;
    const isStale = +now - +since > DAY_MS + (intervalMinutes ?? 0) * 60_000;
    return isStale ? { name: describeSource(config as SourceConfig).name, since } : [];
  });
}
