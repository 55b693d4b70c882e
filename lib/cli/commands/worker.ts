import type { Command } from "commander";
import { Refusal } from "@/lib/errors";
import { runJobs } from "@/lib/jobs/run-jobs";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { printNotice } from "../output";
import { stopSignal } from "../stop-signal";

async function run(options: DatabaseOptions & { untilIdle?: boolean }): Promise<void> {
  if (!options.untilIdle && !process.env.DATABASE_URL) {
    throw new Refusal(
      "invalid_input",
      "A lasting worker needs DATABASE_URL. With the embedded database, `serve` runs the jobs.",
    );
  }
  await usingDatabase(options, ({ db, folder }) => {
    printNotice("Running background jobs.");
    return runJobs({ db, dataFolder: folder, signal: stopSignal() }, options.untilIdle);
  });
}

export function define(command: Command): void {
  withDataOption(command)
    .summary("run background jobs")
    .description(
      "Runs suggestions, desk checks, scheduled sources and drafting. Any number can share a Postgres server.",
    )
    .option("--until-idle", "stop when nothing is left to do")
    .action(run);
}
