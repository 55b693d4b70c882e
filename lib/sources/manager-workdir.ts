import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { Refusal } from "@/lib/errors";
import { InputFile } from "@/lib/input/input-file";
import { type Rejection, rejectionFor } from "@/lib/input/open-paths";
import { decodeText } from "@/lib/text/decode";
import type { BugRecord, LogRecord, ReproducerRecord } from "./bug-record";
import type { Checkpoints, FetchedItem, SyncStep } from "./sync-step";

export type RecordItem = { file: string; record: BugRecord } | { rejection: Rejection };

export const MANAGER_FOLDER_SOURCE = "syz-manager-workdir";

const CRASH_FILE = /^(?:(?:log|report|repro)\d+|repro\.(?:prog|cprog|report|log))$/;
const CRASH_FOLDER = /^[0-9a-f]{40}$/;
const REPRODUCER_FILES = [
  ["syz", "repro.prog"],
  ["c", "repro.cprog"],
] as const;

/** A manager's `tag` is free text, which most people set to the kernel's commit. */
export function commitInTag(tag: string | undefined): string | undefined {
  return /^(?:.*-g)?([0-9a-f]{12,40})$/.exec(tag?.trim() ?? "")?.[1];
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

async function isCrashFolder(folder: string): Promise<boolean> {
  const names = await namesIn(folder);
  return names.includes("description") && (names.length === 1 || names.some((name) => CRASH_FILE.test(name)));
}

/** True for one crash's folder, and for a whole workdir, whose corpus and VM images must not be read as logs. */
export async function isManagerFolder(folder: string): Promise<boolean> {
  if (await isCrashFolder(folder)) return true;
  const crashes = join(folder, "crashes");
  const first = (await namesIn(crashes)).find((name) => CRASH_FOLDER.test(name));
  return first === undefined ? (await namesIn(folder)).includes("corpus.db") : isCrashFolder(join(crashes, first));
}

/** The files of one crash folder. The manager leaves out or removes empty ones, so both count as absent. */
class CrashFiles {
  constructor(
    readonly folder: string,
    readonly names: string[],
  ) {}

  async read(name: string): Promise<{ bytes: Buffer; date: Date } | undefined> {
    if (!this.names.includes(name)) return undefined;
    const path = join(this.folder, name);
    const bytes = await (await InputFile.open(name, path)).bytes();
    return bytes.length > 0 ? { bytes, date: (await stat(path)).mtime } : undefined;
  }

  async text(name: string): Promise<string | undefined> {
    const file = await this.read(name);
    return file && decodeText(file.bytes);
  }

  /** The report is the log's crash with files and lines added, so the log serves only when there is none. */
  async log(report: string, log: string, tag: string): Promise<LogRecord[]> {
    const file = (await this.read(report)) ?? (await this.read(log));
    return file ? [{ ...file, kernelCommit: commitInTag(await this.text(tag)) }] : [];
  }

  async reproducers(): Promise<ReproducerRecord[]> {
    const kernelCommit = commitInTag(await this.text("repro.tag"));
    const reproducers: ReproducerRecord[] = [];
    for (const [language, name] of REPRODUCER_FILES) {
      const file = await this.read(name);
      if (!file) continue;
      const text = decodeText(file.bytes);
      const options = language === "syz" ? /^# ?(\{.*\})\r?$/m.exec(text)?.[1] : undefined;
      reproducers.push({ language, text, options, kernelCommit, foundAt: file.date });
    }
    return reproducers;
  }

  slots(): number[] {
    const numbers = this.names.flatMap((name) => /^(?:log|report)(\d+)$/.exec(name)?.[1] ?? []).map(Number);
    return [...new Set(numbers)].sort((a, b) => a - b);
  }
}

async function* readCrashFolder(folder: string): AsyncGenerator<RecordItem> {
  const files = new CrashFiles(folder, await readdir(folder));
  const title = (await files.text("description"))?.trim().split(/\r?\n/)[0];
  if (!title) throw new Refusal("invalid_input", "Its description file, which holds the title, is missing or empty.");
  const parts = new Map<string, () => Promise<BugRecord>>();
  for (const slot of files.slots()) {
    const name = files.names.includes(`report${slot}`) ? `report${slot}` : `log${slot}`;
    parts.set(name, async () => ({ logs: await files.log(`report${slot}`, `log${slot}`, `tag${slot}`) }));
  }
  parts.set("repro.prog", async () => ({
    logs: await files.log("repro.report", "repro.log", "repro.tag"),
    reproducers: await files.reproducers(),
  }));
  for (const [name, read] of parts) {
    const file = join(folder, name);
    try {
      const part = await read();
      if (part.logs?.length || part.reproducers?.length) yield { file, record: { title, ...part } };
    } catch (error) {
      yield { rejection: rejectionFor(file, error) };
    }
  }
}

/** `folder` is a workdir, its crashes/ folder, or one crash's folder. */
async function crashFoldersIn(folder: string): Promise<string[]> {
  if (await isCrashFolder(folder)) return [folder];
  const parent = (await namesIn(folder)).includes("crashes") ? join(folder, "crashes") : folder;
  const names = (await namesIn(parent)).filter((name) => CRASH_FOLDER.test(name));
  return names.sort().map((name) => join(parent, name));
}

/** One record per saved crash, and one for the reproducer. A crash is known by its content, as slots are reused. */
export async function* readManagerFolder(folder: string): AsyncGenerator<RecordItem> {
  for (const crash of await crashFoldersIn(folder)) {
    try {
      yield* readCrashFolder(crash);
    } catch (error) {
      yield { rejection: rejectionFor(crash, error) };
    }
  }
}

export async function requireManagerFolder(folder: string): Promise<void> {
  if ((await isManagerFolder(folder)) || (await crashFoldersIn(folder)).length > 0) return;
  throw new Refusal("not_found", `${folder} is not a syz-manager workdir: it has no corpus.db and no saved crash.`);
}

async function lastWriteIn(folder: string): Promise<number> {
  // A running manager may remove a file at any moment.
  const files = (await namesIn(folder)).map((name) => stat(join(folder, name)).catch(() => undefined));
  return Math.max(0, ...(await Promise.all(files)).map((file) => file?.mtimeMs ?? 0));
}

/** One step for each crash folder that was written to since the last run. */
export async function* syncManagerFolder(folder: string, checkpoints: Checkpoints): AsyncGenerator<SyncStep> {
  await requireManagerFolder(folder);
  const changed: [string, string][] = [];
  for (const crash of await crashFoldersIn(folder)) {
    const writtenAt = String(await lastWriteIn(crash));
    if (checkpoints.get(basename(crash)) !== writtenAt) changed.push([crash, writtenAt]);
  }
  for (const [index, [crash, writtenAt]] of changed.entries()) {
    const items: FetchedItem[] = [];
    for await (const item of readManagerFolder(crash)) {
      if ("rejection" in item) items.push({ kind: "rejection", ...item });
      else items.push({ kind: "bug", origin: item.file, source: MANAGER_FOLDER_SOURCE, record: item.record });
    }
    const progress = { done: index + 1, total: changed.length };
    yield { items, checkpoints: { [basename(crash)]: writtenAt }, progress };
  }
}
