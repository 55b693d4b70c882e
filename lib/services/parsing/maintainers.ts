import { isPresent, unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Database, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import type { ClusterRef } from "@/lib/services/clusters/find-cluster";
import { homeFolder, subsystemOfPath } from "@/lib/subsystem/lookup";
import type { Section } from "@/lib/subsystem/maintainers-file";
import { foldersAbove, foldersOf, matchSections } from "@/lib/subsystem/maintainers-match";

export type Contacts = Pick<Section, "title" | "status" | "maintainers" | "reviewers" | "lists"> & {
  path: string;
  /** The line of the section that matched the path. */
  rule: string;
};

const STORAGE_COLUMNS = { id: true, folders: true, importedAt: true } as const;

function contentOf(section: Section): string {
  const { title, status, maintainers, reviewers, lists, filePatterns, excludedFiles, namePatterns } = section;
  return JSON.stringify([title, status, maintainers, reviewers, lists, filePatterns, excludedFiles, namePatterns]);
}

/** Makes the stored sections those of the given file, since a section that it lacks has been retired. */
export function replaceMaintainers(db: Database, sections: Section[]): Promise<{ added: number; unchanged: number }> {
  return exclusively(db, "maintainers", async (tx) => {
    const stored = await tx.maintainerSection.findMany();
    const wanted = new Map(sections.map((section) => [contentOf(section), section]));
    const gone = stored.filter((section) => !wanted.delete(contentOf(section)));
    await tx.maintainerSection.deleteMany({ where: { id: { in: gone.map(({ id }) => id) } } });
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
  const sections = await db.maintainerSection.findMany({
    where: { folders: { hasSome: unique(paths.flatMap(foldersAbove)) } },
    omit: STORAGE_COLUMNS,
    orderBy: { title: "asc" },
  });
  return matchSections(sections, paths).map(({ section, path, rule }) => {
    const { title, status, maintainers, reviewers, lists } = section;
    return { title, status, maintainers, reviewers, lists, path, rule };
  });
}

const MOST_FILES = 5;

/** By the guilty files, the shown one first, and by the folder of each subsystem that they do not explain, such as one set by hand. */
export async function clusterMaintainers(db: Queryable, cluster: ClusterRef): Promise<Contacts[]> {
  const bugs = await db.bug.groupBy({
    by: ["guiltyFile"],
    where: { clusterId: cluster.id, guiltyFile: { not: null } },
    orderBy: [{ _count: { guiltyFile: "desc" } }, { guiltyFile: "asc" }],
    take: MOST_FILES,
  });
  const lead = await db.bug.findUnique({ where: { id: cluster.leadBugId }, select: { guiltyFile: true } });
  const files = unique([lead, ...bugs].map((bug) => bug?.guiltyFile).filter(isPresent));
  const explained = files.map((file) => subsystemOfPath(file)?.name);
  const others = cluster.subsystems.filter((name) => !explained.includes(name));
  const folders = others.map(homeFolder).filter(isPresent);
  const isElsewhere = others.length === cluster.subsystems.length;
  return findMaintainers(db, isElsewhere ? [...folders, ...files] : [...files, ...folders]);
}
