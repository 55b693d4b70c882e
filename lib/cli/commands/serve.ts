import { once } from "node:events";
import { tmpdir } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { OpenDatabase } from "@/lib/db/open";
import { removeLeftovers } from "@/lib/input/temporary-folder";
import { startJobThread } from "@/lib/jobs/job-thread";
import { buildIfStale, type Listening, listen, servePages, stopListening } from "@/lib/server/web-server";
import { createLink, needsFirstAdmin } from "@/lib/services/access/links";
import { cookieKey } from "@/lib/services/access/sessions";
import { forgetReports } from "@/lib/services/kept-reports";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { printText } from "../output";
import { stopSignal } from "../stop-signal";

type Options = DatabaseOptions & { port: number; host: string; url?: string; jobs: boolean; dev?: boolean };

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("It must be a number up to 65535.");
  return Number(text);
}

function parseOrigin(text: string): string {
  if (!/^https?:\/\/[^/]+\/?$/.test(text) || !URL.canParse(text)) {
    throw new InvalidArgumentError("It must look like https://oopsdesk.example.org, without a path.");
  }
  return new URL(text).origin;
}

function ownAddress({ host, port }: Listening): string {
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : host;
  return `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}

async function serve(options: Options, listening: Listening, { db, url, folder }: OpenDatabase): Promise<void> {
  const address = options.url ?? ownAddress(listening);
  process.env.DATABASE_URL = url;
  process.env.NEXTAUTH_URL = address;
  process.env.NEXTAUTH_SECRET ||= await cookieKey(db);
  await removeLeftovers(tmpdir());
  await forgetReports(db);
  await servePages(listening, options.dev === true);
  const stopJobs = options.jobs ? startJobThread({ url, dataFolder: folder }) : undefined;
  const stopped = once(stopSignal(), "abort");

  const setupLink = (await needsFirstAdmin(db)) ? await createLink(db, "setup", null) : undefined;
  const storage = folder ? `its data in ${folder}` : "the database in DATABASE_URL";
  const invitation = setupLink
    ? `\n\nCreate the first account with this one-time link:\n\n  ${address}${setupLink}\n`
    : "";
  printText(`Oopsdesk is running at ${address}, with ${storage}.${invitation}`);

  await stopped;
  await Promise.all([stopListening(listening), stopJobs?.()]);
}

async function run(options: Options): Promise<void> {
  await buildIfStale(options.dev === true);
  const listening = await listen(options.host, options.port);
  try {
    await usingDatabase({ data: options.data, isServer: true }, (database) => serve(options, listening, database));
  } finally {
    listening.server.close().closeAllConnections();
  }
  // Next.js keeps timers and connections of its own.
  process.exit();
}

export function define(command: Command): void {
  withDataOption(command)
    .summary("serve the pages and the API")
    .description("Migrates the database, then serves the pages and /api/v1, and runs background jobs.")
    .addOption(new Option("--port <number>", "0 takes a free one").env("PORT").default(3000).argParser(parsePort))
    .option("--host <address>", "0.0.0.0 accepts connections from other machines", "127.0.0.1")
    .addOption(
      new Option("--url <origin>", "the address that users open, if it differs")
        .env("OOPSDESK_URL")
        .argParser(parseOrigin),
    )
    .option("--no-jobs", "leave background jobs to `oopsdesk worker`")
    .option("--dev", "compile pages on demand and reload them on change (checkouts only)")
    .action(run);
}
