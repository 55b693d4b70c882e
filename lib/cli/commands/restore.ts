import { statSync } from "node:fs";
import type { Command } from "commander";
import { restoreBackup } from "@/lib/db/backup/restore-backup";
import { Refusal } from "@/lib/errors";
import { countOf } from "@/lib/text/count";
import { type DatabaseOptions, usingLocation, withDataOption } from "../database";
import { printJson, printText } from "../output";

async function run(file: string, options: DatabaseOptions & { json?: boolean; replace?: boolean }): Promise<void> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Refusal("not_found", `${file}: There is no such file.`);
  // As a server would, it takes the embedded database for itself.
  const rows = await usingLocation({ data: options.data, isServer: true }, ({ url }) =>
    restoreBackup(url, file, options),
  );
  if (options.json) printJson({ file, rows });
  else printText(`Restored ${countOf(rows, "row")} from ${file}.`);
}

export function define(command: Command): void {
  withDataOption(command)
    .summary("load a backup into an empty database")
    .description("Restores all of a backup or none of it, then migrates it to this release. Stop any server first.")
    .argument("<file>", "a file written by `oopsdesk backup`")
    .option("--replace", "erase the data that is there")
    .option("--json", "print a JSON line")
    .action(run);
}
