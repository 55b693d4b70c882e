import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "@/lib/errors";
import { InputFile } from "@/lib/input/input-file";
import { type Rejection, rejectionFor } from "@/lib/input/open-paths";
import { decodeText } from "@/lib/text/decode";
import type { BugRecord, LogRecord, ReproducerRecord } from "./bug-record";

export type RecordItem = { file: string; record: BugRecord } | { rejection: Rejection };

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

/** One record per saved crash, and one for the reproducer. A crash is known by its content, as slots are reused. */
export async function* readManagerFolder(folder: string): AsyncGenerator<RecordItem> {
  const crashes = join(folder, "crashes");
  const children = (await namesIn(crashes)).filter((name) => CRASH_FOLDER.test(name)).sort();
  for (const crash of (await isCrashFolder(folder)) ? [folder] : children.map((name) => join(crashes, name))) {
    try {
      yield* readCrashFolder(crash);
    } catch (error) {
      yield { rejection: rejectionFor(crash, error) };
    }
  }
}
