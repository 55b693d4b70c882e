import type { Database, ManagerCrash, Reproducer } from "@/lib/db/client";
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
  const where = { bugId: { in: bugIds } };
  const idsWith = async (column: "text" | "configText"): Promise<Set<number>> => {
    const rows = await db.reproducer.findMany({ where: { ...where, [column]: { not: null } }, select: { id: true } });
    return new Set(rows.map(({ id }) => id));
  };
  const [rows, withText, withConfig, consoleLogs] = await Promise.all([
    db.reproducer.findMany({
      where,
      omit: { text: true, configText: true, contentHash: true },
      include: { bug: { select: { title: true } } },
      orderBy: [{ obsolete: "asc" }, { foundAt: { sort: "desc", nulls: "last" } }, { language: "asc" }, { id: "asc" }],
    }),
    idsWith("text"),
    idsWith("configText"),
    db.managerCrash.findMany({
      where: { ...where, hasLog: true },
      select: { id: true, manager: true, originalTitle: true, receivedAt: true },
      orderBy: [{ receivedAt: "desc" }, { id: "desc" }],
      take: allLogs ? undefined : LISTED_CONSOLE_LOGS,
    }),
  ]);
  const reproducers = rows.map(({ bug, ...row }) => {
    return { ...row, bugTitle: bug.title, hasText: withText.has(row.id), hasConfigText: withConfig.has(row.id) };
  });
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
