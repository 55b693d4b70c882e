// With a name, writes the migration that the schema needs. Without one, fails if there is one to write.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { migrationsFolder } from "@/lib/db/migrate";
import { missingMigrationSql } from "@/lib/db/schema-drift";

const name = process.argv[2];
const sql = await missingMigrationSql();

if (sql === null) {
  console.log("The schema and the migrations agree.");
} else if (name) {
  const timestamp = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
  const folder = join(migrationsFolder(), `${timestamp}_${name}`);
  mkdirSync(folder);
  writeFileSync(join(folder, "migration.sql"), sql);
  console.log(`Wrote ${folder}`);
} else {
  console.error(`The schema needs a migration. Write it with \`npm run migration NAME\`:\n\n${sql}`);
  process.exitCode = 1;
}
