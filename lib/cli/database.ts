import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { describeOutage } from "@/lib/db/failure";
import { type DatabaseChoice, type Location, locateDatabase, type OpenDatabase, openDatabase } from "@/lib/db/open";
import { suspendBetweenTransactions } from "@/lib/db/suspend";
import { Refusal } from "@/lib/errors";
import { printNotice } from "./output";

export type DatabaseOptions = { data?: string };

export function withDataOption(command: Command): Command {
  return command.option(
    "--data <dir>",
    "the embedded database's folder (default: OOPSDESK_DATA, else ~/.local/share/oopsdesk); DATABASE_URL selects a server instead",
  );
}

async function closingAfter<Opened extends Location, T>(
  opened: Opened,
  work: (opened: Opened) => Promise<T>,
): Promise<T> {
  try {
    return await work(opened);
  } catch (error) {
    const outage = describeOutage(error);
    throw outage ? new Refusal("unavailable", outage) : error;
  } finally {
    await opened.close();
  }
}

/** Opens and migrates the database, also beside a running server, and closes it after the work. */
export async function usingDatabase<T>(
  { data, isServer }: DatabaseChoice,
  work: (database: OpenDatabase) => Promise<T>,
): Promise<T> {
  if (!isServer) suspendBetweenTransactions();
  // Left alone, V8 lets the heap grow to four times what is in use, and a long import then takes over 1 GB.
  setFlagsFromString("--heap-growing-percent=60");
  return closingAfter(await openDatabase({ data, isServer, onWait: printNotice }), work);
}

/** The same without migrating, for work that must leave the schema as it finds it. */
export async function usingLocation<T>(
  { data, isServer, purpose }: DatabaseChoice,
  work: (location: Location) => Promise<T>,
): Promise<T> {
  return closingAfter(await locateDatabase({ data, isServer, purpose, onWait: printNotice }), work);
}
