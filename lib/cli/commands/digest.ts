import type { Command } from "commander";
import { digestText } from "@/lib/activity/news-text";
import { dateField } from "@/lib/services/fields";
import { readDigest } from "@/lib/services/inbox/digest";
import { checkedBy } from "../arguments";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { printText } from "../output";

async function digest(options: DatabaseOptions & { since?: Date; user?: string }): Promise<void> {
  const { items, total } = await usingDatabase(options, ({ db }) =>
    readDigest(db, { since: options.since, address: options.user }),
  );
  // cron sends no mail for no output.
  if (total === 0) return;
  printText(digestText(items, process.env.OOPSDESK_URL?.replace(/\/$/, "") ?? ""));
  if (total > items.length) printText(`\nAnd ${total - items.length} more.`);
}

export function define(command: Command): void {
  withDataOption(command)
    .description("Print the inbox's news as plain text")
    .option("--since <date>", "all that happened from this date on, in place of what is recent", checkedBy(dateField))
    .option("--user <address>", "this person's unseen news; without it, all that is not private")
    .action(digest);
}
