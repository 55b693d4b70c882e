import type { Database } from "@/lib/db/client";

/** The id of the one bug whose title ends with the text. */
export async function bugIdOf(db: Database, titleEnd: string): Promise<number> {
  const bugs = await db.bug.findMany({ where: { absorbedById: null }, select: { id: true, title: true } });
  const [bug, another] = bugs.filter(({ title }) => title.endsWith(titleEnd));
  if (!bug || another) throw new Error(`Not exactly one bug's title ends with "${titleEnd}"`);
  return bug.id;
}

/** Each cluster as a line without ids, such as "fixed: alpha×2 + beta", so that two databases can be compared. */
export async function clusterOutline(db: Database): Promise<string[]> {
  const clusters = await db.cluster.findMany({ include: { bugs: { where: { absorbedById: null } } } });
  const name = ({ title, reportCount }: { title: string; reportCount: number }): string =>
    `${title.replace(/^.* in /, "")}${reportCount === 1 ? "" : `×${reportCount}`}`;
  return clusters.map(({ status, bugs }) => `${status}: ${bugs.map(name).sort().join(" + ")}`).sort();
}
