import { resolve } from "node:path";
import type { Command } from "commander";
import type { Database } from "@/lib/db/client";
import { Refusal } from "@/lib/errors";
import { dateField, subsystemField } from "@/lib/services/fields";
import { forgetCheckpoints, listSources, type SourceView, saveSource } from "@/lib/services/sources/manage-sources";
import { runSource } from "@/lib/services/sources/run-source";
import { intervalField, type SourceInput, shortNameField, syzbotListsField } from "@/lib/services/sources/source-input";
import { LORE } from "@/lib/sources/lore-thread";
import { PROGRESS_UNITS, PUBLIC_PATCHWORK } from "@/lib/sources/source-config";
import { PUBLIC_DASHBOARD } from "@/lib/sources/syzbot-json";
import { formatTime } from "@/lib/text/dates";
import { checkedBy } from "../arguments";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { EXIT, printJson, printNotice, printTable, showStatus } from "../output";
import { stopSignal } from "../stop-signal";

type CommonOptions = DatabaseOptions & { json?: boolean; fromStart?: boolean };
type Options = CommonOptions &
  Pick<SourceInput, "address" | "namespace" | "subsystem" | "lists" | "since"> & { every?: number; private?: boolean };

async function runEach(db: Database, sources: SourceView[], options: CommonOptions): Promise<void> {
  const signal = stopSignal();
  const rows: (string | number)[][] = [];
  for (const { id, name, location, config } of sources) {
    if (signal.aborted) break;
    if (options.fromStart) await forgetCheckpoints(db, id);
    printNotice(`Reading ${name} from ${location}`);
    const result = await runSource(db, id, {
      signal,
      onNotice: printNotice,
      onProgress: ({ done, total, added }) =>
        showStatus(`${done} of ${total} ${PROGRESS_UNITS[config.kind]}, ${added} added`),
    });
    showStatus("");
    if (result.error) printNotice(`oopsdesk: ${result.error}`);
    if (result.outcome !== "finished" && result.added + result.unchanged > 0) {
      printNotice("What was read is stored. Run it again to go on from there.");
    }
    if (result.outcome !== "finished" || result.rejected > 0) process.exitCode = EXIT.rejected;
    if (options.json) printJson({ id, name, ...result });
    rows.push([name, result.outcome, result.added, result.unchanged, result.rejected]);
  }
  if (!options.json) printTable(["source", "outcome", "added", "unchanged", "rejected"], rows);
}

function syncOne(named: Pick<SourceInput, "kind" | "path" | "thread" | "project">, options: Options): Promise<void> {
  const { address, namespace, subsystem, lists, since, every: intervalMinutes } = options;
  const input = {
    ...named,
    address,
    namespace,
    subsystem,
    lists,
    since,
    intervalMinutes,
    visibility: options.private ? ("private" as const) : undefined,
  };
  return usingDatabase(options, async ({ db }) => runEach(db, [await saveSource(db, input)], options));
}

function syncAll(options: CommonOptions): Promise<void> {
  return usingDatabase(options, async ({ db }) => {
    const sources = await listSources(db);
    if (sources.length === 0)
      throw new Refusal("not_found", "There is no source yet. `oopsdesk sync --help` lists the kinds.");
    await runEach(db, sources, options);
  });
}

async function list(options: CommonOptions): Promise<void> {
  const sources = await usingDatabase(options, ({ db }) => listSources(db));
  if (options.json) return sources.forEach(printJson);
  printTable(
    ["id", "source", "from", "every", "state", "last success", "error"],
    sources.map(({ id, name, location, intervalMinutes, state, lastSuccessAt, lastError }) => {
      const success = lastSuccessAt ? formatTime(lastSuccessAt) : "never";
      return [id, name, location, intervalMinutes ? `${intervalMinutes} min` : "", state, success, lastError ?? ""];
    }),
  );
}

function withRunOptions(command: Command): Command {
  return withDataOption(command)
    .option("--from-start", "read everything again, not only what is new")
    .option("--json", "print each summary as a JSON line");
}

export function define(command: Command): void {
  command
    .summary("read what is new in syzbot, lore, Patchwork or a mirror")
    .description(
      "Reads what is new in a source. Each source is remembered and shown on /import, and a run that is stopped goes on where it was.",
    );
  const kind = (name: string, description: string): Command =>
    withRunOptions(command.command(name).description(description))
      .option("--private", "from now on, show what it brings to admins only")
      .option(
        "--every <minutes>",
        "from now on, have the server read it on this schedule (0: never)",
        checkedBy(intervalField),
      );
  kind("syzbot", "syzbot's bugs, at one request a second")
    .option("--address <url>", `the dashboard (default: ${PUBLIC_DASHBOARD})`)
    .option("--namespace <name>", "the kernel that is fuzzed (default: upstream)", checkedBy(shortNameField))
    .option("--subsystem <name>", "only this subsystem, such as net", checkedBy(subsystemField))
    .option("--lists <names>", "any of open, fixed and invalid (default: open,fixed)", checkedBy(syzbotListsField))
    .action((options) => syncOne({ kind: "syzbot" }, options));
  kind("public-inbox", "new messages in a public-inbox git mirror")
    .argument("<path>", "the inbox's folder, or one of its git repositories")
    .option("--since <day>", "leave out older messages", checkedBy(dateField))
    .action((path, options) => syncOne({ kind: "public-inbox", path: resolve(path) }, options));
  kind("lore", "one thread from lore or another public-inbox site")
    .argument("<thread>", "a Message-ID, or the URL of any message in the thread")
    .option("--address <url>", `the inbox to ask (default: the URL's own, else ${LORE})`)
    .action((thread, options) => syncOne({ kind: "lore", thread }, options));
  kind("patchwork", "a Patchwork project's series, states, comments and checks")
    .argument("<project>", "its name in the URL, such as netdevbpf", checkedBy(shortNameField))
    .option("--address <url>", `the Patchwork site (default: ${PUBLIC_PATCHWORK})`)
    .option("--since <day>", "leave out older series (default: 30 days before the first run)", checkedBy(dateField))
    .action((project, options) => syncOne({ kind: "patchwork", project }, options));
  kind("workdir", "new crashes and reproducers in a syz-manager workdir")
    .argument("<path>", "the workdir, or its crashes folder")
    .action((path, options) => syncOne({ kind: "workdir", path: resolve(path) }, options));
  withRunOptions(command.command("all").description("every remembered source in turn")).action(syncAll);
  withDataOption(command.command("list").description("list the remembered sources"))
    .option("--json", "print JSON lines")
    .action(list);
}
