// Imports the given paths into an empty database, forwards and then backwards, and compares the clusters.
// Usage: npx tsx bench/source-order.ts PATH...
import { createDatabase } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { describeRejection, openPaths } from "@/lib/input/open-paths";
import { OPERATOR } from "@/lib/services/actor";
import { isSourceFolder, runImport } from "@/lib/services/import/run-import";
import { createEmptyDatabase } from "@/lib/testing/empty-database";

/** One line for each cluster, without the ids, which depend on the order of arrival. */
async function clustersAfter(paths: string[]): Promise<Set<string>> {
  const database = await createEmptyDatabase();
  await migrate(database.url);
  const db = createDatabase(database.url);
  try {
    for (const path of paths) {
      const { added, unchanged, rejected, rejections } = await runImport(
        db,
        OPERATOR,
        openPaths([path], isSourceFolder),
      );
      console.log(`${path}: ${added} added, ${unchanged} unchanged, ${rejected} rejected`);
      for (const rejection of rejections) console.log(`  ${describeRejection(rejection)}`);
      if (rejected > 0) process.exitCode = 1;
    }
    const bugs = { where: { absorbedById: null }, select: { title: true, reportCount: true, outsideIds: true } };
    const clusters = await db.cluster.findMany({ include: { bugs } });
    console.log(`${clusters.length} clusters of ${clusters.flatMap((cluster) => cluster.bugs).length} bugs\n`);
    return new Set(
      clusters.map(({ title, status, fixHash, fixTitle, subsystems, hasReproducer, bugs }) => {
        const members = bugs.map((bug) =>
          [bug.title, bug.reportCount, ...bug.outsideIds.map(({ id }) => id).sort()].join(" "),
        );
        return JSON.stringify([title, status, fixHash, fixTitle, subsystems, hasReproducer, members.sort()]);
      }),
    );
  } finally {
    await db.$disconnect();
    await database.close();
  }
}

const paths = process.argv.slice(2);
if (paths.length < 2) throw new Error("Give at least two paths.");
const forwards = await clustersAfter(paths);
const backwards = await clustersAfter(paths.toReversed());
const differences = [
  ...[...forwards].filter((line) => !backwards.has(line)).map((line) => `only forwards:  ${line}`),
  ...[...backwards].filter((line) => !forwards.has(line)).map((line) => `only backwards: ${line}`),
];
console.log(differences.join("\n") || "The clusters are the same in both orders.");
if (differences.length > 0) process.exitCode = 1;
