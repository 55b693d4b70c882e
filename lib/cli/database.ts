import type { Command } from "commander";
import { describeOutage } from "@/lib/db/failure";
import { type DatabaseChoice, type OpenDatabase, openDatabase } from "@/lib/db/open";
import { Refusal } from "@/lib/errors";
import { printNotice } from "./output";

export type DatabaseOptions = { data?: string };

export function withDataOption(command: Command): Command {
  return command.option(
    "--data <dir>",
    "the embedded database's folder (default: OOPSDESK_DATA, else ~/.local/share/oopsdesk); DATABASE_URL selects a server instead",
  );
}

/** Opens the database, also beside a running server, and closes it after the work. */
export async function usingDatabase<T>(
  options: DatabaseChoice,
  work: (database: OpenDatabase) => Promise<T>,
): Promise<T> {
  const database = await openDatabase({ data: options.data, isServer: options.isServer, onWait: printNotice });
  try {
    return await work(database);
  } catch (error) {
    const outage = describeOutage(error);
    throw outage ? new Refusal("unavailable", outage) : error;
  } finally {
    await database.close();
  }
}
