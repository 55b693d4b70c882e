import { homedir } from "node:os";
import { join } from "node:path";
import { Refusal } from "@/lib/errors";
import { createDatabase, type Database } from "./client";
import { type Connection, type FolderOptions, openFolder } from "./embedded/open-folder";
import { migrate } from "./migrate";

export type DatabaseChoice = FolderOptions & { data?: string };

/** `folder` is null on a Postgres server. */
export type Location = Connection & { folder: string | null };

export type OpenDatabase = Location & { db: Database };

function defaultDataFolder(): string {
  return process.env.OOPSDESK_DATA || join(process.env.XDG_DATA_HOME || join(homedir(), ".local/share"), "oopsdesk");
}

/** The server that DATABASE_URL names, else the embedded database. From here on the two are alike. */
export async function locateDatabase({ data, ...options }: DatabaseChoice): Promise<Location> {
  const url = process.env.DATABASE_URL;
  if (!url) {
    const folder = data ?? defaultDataFolder();
    return { ...(await openFolder(folder, options)), folder };
  }
  if (data) throw new Refusal("invalid_input", "Both --data and DATABASE_URL name a database. Leave out one of them.");
  if (!/^postgres(ql)?:\/\//.test(url))
    throw new Refusal("invalid_input", "DATABASE_URL must start with postgresql://.");
  return { url, folder: null, close: async () => {} };
}

export async function openDatabase(choice: DatabaseChoice): Promise<OpenDatabase> {
  const location = await locateDatabase(choice);
  try {
    await migrate(location.url);
  } catch (error) {
    await location.close();
    throw error;
  }
  const db = createDatabase(location.url);
  // Prisma ends its pool only if it has connected, and a command may use that pool through a reader's client alone.
  await db.$connect();
  return { ...location, db, close: () => db.$disconnect().then(location.close) };
}
