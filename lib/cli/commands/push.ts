import { hostname } from "node:os";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { z } from "zod";
import { isRefusal, Refusal } from "@/lib/errors";
import { describeRejection, rejectionFor } from "@/lib/input/open-paths";
import { syncManagerFolder } from "@/lib/sources/manager-workdir";
import { type PushTarget, pushRecord } from "@/lib/sources/pushed-workdir";
import { parseSiteAddress } from "@/lib/sources/site-client";
import type { FetchedItem } from "@/lib/sources/sync-step";
import { checkedBy } from "../arguments";
import { EXIT, printJson, printNotice, printText } from "../output";
import { stopSignal } from "../stop-signal";

type Options = { to: string; name: string; every?: number; json?: boolean };
type Outcome = "added" | "unchanged" | "rejected";

async function pushItem(target: PushTarget, item: FetchedItem): Promise<Outcome> {
  if (item.kind === "rejection") printNotice(describeRejection(item.rejection));
  if (item.kind !== "bug") return "rejected";
  try {
    return (await pushRecord(target, item.record)) ? "added" : "unchanged";
  } catch (error) {
    if (!isRefusal(error) || error.code !== "invalid_input") throw error;
    printNotice(describeRejection(rejectionFor(item.origin, error)));
    return "rejected";
  }
}

/** A folder counts as sent only once the server has all of it, so an outage costs nothing but time. */
async function pushChanges(
  folder: string,
  target: PushTarget,
  sent: Map<string, string>,
  options: Options,
): Promise<void> {
  const counts = { added: 0, unchanged: 0, rejected: 0 };
  for await (const { items, checkpoints = {} } of syncManagerFolder(folder, sent)) {
    for (const item of items) counts[await pushItem(target, item)]++;
    for (const [key, value] of Object.entries(checkpoints)) sent.set(key, value);
  }
  if (counts.rejected > 0) process.exitCode = EXIT.rejected;
  if (options.every && counts.added + counts.rejected === 0) return;
  if (options.json) printJson(counts);
  else printText(`${counts.added} added, ${counts.unchanged} unchanged, ${counts.rejected} rejected`);
}

async function run(path: string, options: Options): Promise<void> {
  const token = process.env.OOPSDESK_TOKEN;
  if (!token) throw new Refusal("invalid_input", "Set OOPSDESK_TOKEN to an API token with the maintainer role.");
  const signal = stopSignal();
  const target = { address: parseSiteAddress(options.to), token, name: options.name, signal };
  const sent = new Map<string, string>();
  do {
    await pushChanges(resolve(path), target, sent, options).catch((error) => {
      if (!options.every || !isRefusal(error) || error.code !== "unavailable") throw error;
      if (!signal.aborted) printNotice(`${error.message} Trying again in ${options.every} s.`);
    });
    if (options.every) await sleep(options.every * 1000, undefined, { signal }).catch(() => {});
  } while (options.every && !signal.aborted);
}

export function define(command: Command): void {
  command
    .summary("send a syz-manager's crashes to a server on another machine")
    .description(
      "Sends a workdir's crashes and reproducers, with the token in OOPSDESK_TOKEN. Sending again adds nothing.",
    )
    .argument("<workdir>", "the workdir, or its crashes folder")
    .requiredOption("--to <url>", "the Oopsdesk server")
    .option(
      "--every <seconds>",
      "keep watching, also through an outage",
      checkedBy(z.coerce.number().int().min(1).max(86_400)),
    )
    .option("--name <name>", "what the import page calls this manager", hostname())
    .option("--json", "print each summary as a JSON line")
    .action(run);
}
