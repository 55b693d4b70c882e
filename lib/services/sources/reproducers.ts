import type { Database, ManagerCrash, Reproducer } from "@/lib/db/client";
import { anyId, read } from "@/lib/db/read";
import { orNotFound, Refusal } from "@/lib/errors";

const LISTED_CONSOLE_LOGS = 5;

export type ReproducerRow = Omit<Reproducer, "text" | "configText" | "contentHash"> & {
  bugTitle: string;
  /** Whether the text is stored here; if not, `url` and `configUrl` say where it is. */
  hasText: boolean;
  hasConfigText: boolean;
};

export type ClusterReproducers = {
  reproducers: ReproducerRow[];
  /** The latest from syz-manager. They hold the programs that ran, which is what syz-repro starts from. */
  consoleLogs: Pick<ManagerCrash, "id" | "manager" | "originalTitle" | "receivedAt">[];
};

/** Those of all the given bugs: working ones first, then the newest, and C before syz. */
export async function listReproducers(
  db: Database,
  bugIds: number[],
  { allLogs = false } = {},
): Promise<ClusterReproducers> {
  const [reproducers, consoleLogs] = await Promise.all([
    read<ReproducerRow>(db)`
      SELECT r.id, "bugId", language, url, options, "kernelRepository", "kernelCommit", "configUrl", "foundAt", obsolete,
        r."importIds", title AS "bugTitle", text IS NOT NULL AS "hasText", "configText" IS NOT NULL AS "hasConfigText"
      FROM "Reproducer" r JOIN "Bug" b ON b.id = "bugId" WHERE "bugId" = ${anyId(bugIds)}
      ORDER BY obsolete, "foundAt" DESC NULLS LAST, language, r.id`,
    read<ClusterReproducers["consoleLogs"][number]>(db)`
      SELECT id, manager, "originalTitle", "receivedAt" FROM "ManagerCrash" WHERE "bugId" = ${anyId(bugIds)} AND "hasLog"
      ORDER BY "receivedAt" DESC, id DESC LIMIT ${allLogs ? null : LISTED_CONSOLE_LOGS}`,
  ]);
  return { reproducers, consoleLogs };
}

/** syz-manager sends the options apart. syzkaller's tools read them from a comment, which its dashboard puts on top. */
function programOf({ text, options, language }: Reproducer): string | null {
  return text !== null && language === "syz" && options && !text.includes(options) ? `#${options}\n${text}` : text;
}

export async function reproducerFile(
  db: Database,
  id: number,
  part: "program" | "config",
): Promise<{ name: string; text: string }> {
  const row = orNotFound(await db.reproducer.findUnique({ where: { id } }), `Reproducer ${id}`);
  const [text, url, extension] =
    part === "program" ? [programOf(row), row.url, row.language] : [row.configText, row.configUrl, "config"];
  if (text !== null) return { name: `repro-${id}.${extension}`, text };
  throw new Refusal("not_found", url ? `Only a link to this ${part} is kept: ${url}` : `Its ${part} is not known.`);
}
