import { accessSync, constants, existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { writeBackup } from "@/lib/db/backup/write-backup";
import { Refusal } from "@/lib/errors";
import { countOf } from "@/lib/text/count";
import { type DatabaseOptions, usingLocation, withDataOption } from "../database";
import { printJson, printText } from "../output";

function checkDestination(file: string, replace: boolean | undefined): void {
  if (existsSync(file) && !replace)
    throw new Refusal("conflict", `${file} exists. Choose another name, or add --replace.`);
  try {
    accessSync(dirname(resolve(file)), constants.W_OK);
  } catch {
    throw new Refusal("invalid_input", `${file}: its folder does not exist or cannot be written.`);
  }
}

async function run(file: string, options: DatabaseOptions & { json?: boolean; replace?: boolean }): Promise<void> {
  checkDestination(file, options.replace);
  const rows = await usingLocation({ data: options.data, purpose: "backup" }, ({ url, folder, isShared }) =>
    writeBackup(url, file, isShared ? folder : null),
  );
  if (options.json) printJson({ file, rows });
  else printText(`Wrote ${countOf(rows, "row")} to ${file}.`);
}

export function define(command: Command): void {
  withDataOption(command)
    .summary("write everything to one file")
    .description(
      "Writes one consistent state of the database, also while a server runs. It restores into either kind of database.",
    )
    .argument("<file>", "the backup to write")
    .option("--replace", "overwrite the file if it exists")
    .option("--json", "print a JSON line")
    .action(run);
}
