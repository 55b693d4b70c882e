import { groupBy, isPresent, unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { read } from "@/lib/db/read";
import { Refusal } from "@/lib/errors";
import { recordAudit } from "@/lib/services/access/audit";
import { type Actor, can } from "@/lib/services/actor";
import { clusterMembers } from "@/lib/services/clusters/members";
import type { ClusterRef } from "@/lib/services/identity/find-cluster";
import { homeFolder, subsystemOfPath } from "@/lib/subsystem/lookup";
import type { Section } from "@/lib/subsystem/maintainers-file";
import { foldersAbove, foldersOf, matchSections } from "@/lib/subsystem/maintainers-match";
import { countOf, formatCount } from "@/lib/text/count";

export type Contacts = Pick<Section, "title" | "status" | "maintainers" | "reviewers" | "lists"> & {
  path: string;
  /** The line of the section that matched the path. */
  rule: string;
};

function contentOf(section: Section): string {
  const { title, status, maintainers, reviewers, lists, filePatterns, excludedFiles, namePatterns } = section;
  return JSON.stringify([title, status, maintainers, reviewers, lists, filePatterns, excludedFiles, namePatterns]);
}

/** A file that still names this share of the stored sections is another release of the same file, not an excerpt. */
const SAME_FILE_SHARE = 0.8;

/**
 * Anyone who imports may add sections. Only an admin's import of a whole file also changes and retires them, since a
 * section that such a file lacks is gone from the kernel.
 */
export function importMaintainers(
  db: Database,
  actor: Actor,
  sections: Section[],
): Promise<{ added: number; unchanged: number }> {
  return exclusively(db, "maintainers", async (tx) => {
    const stored = await tx.maintainerSection.findMany();
    const wanted = new Map(sections.map((section) => [contentOf(section), section]));
    const differing = stored.filter((section) => !wanted.delete(contentOf(section)));
    const titles = new Set(sections.map(({ title }) => title));
    const isWhole = stored.filter(({ title }) => titles.has(title)).length >= stored.length * SAME_FILE_SHARE;
    const newTitles = new Set([...wanted.values()].map(({ title }) => title));
    const changed = differing.filter(({ title }) => newTitles.has(title));
    if (isWhole && can(actor, "admin")) {
      await tx.maintainerSection.deleteMany({ where: { id: { in: differing.map(({ id }) => id) } } });
      const values = { before: { sections: stored.length }, sections: sections.length, changed: changed.length };
      if (differing.length > 0) await recordAudit(tx, actor, "Replace MAINTAINERS", "/maintainers", values);
    } else if (changed.length > 0) {
      throw new Refusal(
        "conflict",
        `It would change ${formatCount(changed.length)} of the ${countOf(stored.length, "MAINTAINERS section")} here, so nothing was imported. ` +
          "An admin can import a whole newer file, or first remove this one in Settings → Parsing.",
      );
    }
    const rows = [...wanted.values()].map((section) => ({ ...section, folders: foldersOf(section) }));
    await insertRows(tx, "MaintainerSection", rows);
    return { added: rows.length, unchanged: sections.length - rows.length };
  });
}

export async function removeMaintainers(db: Database): Promise<{ removed: number }> {
  const { count } = await exclusively(db, "maintainers", (tx) => tx.maintainerSection.deleteMany());
  return { removed: count };
}

export async function maintainersStatus(db: Queryable): Promise<{ sections: number; importedAt: Date | null }> {
  const totals = await db.maintainerSection.aggregate({ _count: true, _max: { importedAt: true } });
  return { sections: totals._count, importedAt: totals._max.importedAt };
}

/** Who MAINTAINERS names for these paths, the closest section of the first path first. */
export async function findMaintainers(db: Queryable, paths: string[]): Promise<Contacts[]> {
  const sections = await read<Section>(db)`
    SELECT * FROM "MaintainerSection" WHERE folders && ${unique(paths.flatMap(foldersAbove))}::text[] ORDER BY title`;
  return matchSections(sections, paths).map(({ section, path, rule }) => {
    const { title, status, maintainers, reviewers, lists } = section;
    return { title, status, maintainers, reviewers, lists, path, rule };
  });
}

const MOST_FILES = 5;

/** By the guilty files, the shown one first, and by the folder of each subsystem that they do not explain, such as one set by hand. */
export async function clusterMaintainers(db: Queryable, cluster: ClusterRef): Promise<Contacts[]> {
  const guilty = (await clusterMembers(db, cluster)).flatMap(({ guiltyFile, isLead }) =>
    guiltyFile ? { guiltyFile, isLead } : [],
  );
  const files = [...groupBy(guilty, ({ guiltyFile }) => guiltyFile)]
    .sort(([, a], [, b]) => Number(b[0]?.isLead) - Number(a[0]?.isLead) || b.length - a.length)
    .slice(0, MOST_FILES)
    .map(([file]) => file);
  const explained = files.map((file) => subsystemOfPath(file)?.name);
  const others = cluster.subsystems.filter((name) => !explained.includes(name));
  const folders = others.map(homeFolder).filter(isPresent);
  const isElsewhere = others.length === cluster.subsystems.length;
  return findMaintainers(db, isElsewhere ? [...folders, ...files] : [...files, ...folders]);
}
