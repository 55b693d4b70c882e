import type { Database } from "@/lib/db/client";
import { refreshStatistics } from "@/lib/db/housekeeping";
import type { InputFile } from "@/lib/input/input-file";
import { type OpenedInput, rejectionFor } from "@/lib/input/open-paths";
import type { Actor } from "@/lib/services/actor";
import { NOISE_FRAMES } from "@/lib/services/parsing/noise-frames";
import { readSetting } from "@/lib/services/settings";
import { storable } from "@/lib/text/decode";
import type { FileFormat, FolderFormat } from "./format";
import { COST_FORMATS } from "./formats/costs";
import { consoleLog, jsonLines, unreadable } from "./formats/crashes";
import { revealSheet } from "./formats/lineage";
import { MAIL_FORMATS } from "./formats/mail";
import { MAINTAINERS_FORMATS } from "./formats/maintainers";
import { SOURCE_FOLDER_FORMATS, SOURCE_FORMATS } from "./formats/sources";
import { ImportSink, type ImportSummary, type SinkOptions } from "./import-sink";

export type ImportProgress = Pick<ImportSummary, "added" | "unchanged" | "rejected"> & {
  file: string;
  /** How much of that file is read, from 0 to 1. */
  fraction: number;
};

export type ImportOptions = Partial<Pick<SinkOptions, "keepUnrecognised" | "isSample" | "onRejection">> & {
  onProgress?: (progress: ImportProgress) => void;
};

/** The first that recognises a file reads it. */
const FILE_FORMATS: FileFormat[] = [
  unreadable,
  ...SOURCE_FORMATS,
  ...MAIL_FORMATS,
  revealSheet,
  ...COST_FORMATS,
  ...MAINTAINERS_FORMATS,
  jsonLines,
  consoleLog,
];

/** Fewer new items than this do not change the planner's statistics. */
const WORTH_ANALYSING = 200;

async function firstRecognising<Input, Format extends { recognises: (input: Input) => boolean | Promise<boolean> }>(
  formats: Format[],
  input: Input,
): Promise<Format | undefined> {
  for (const format of formats) if (await format.recognises(input)) return format;
  return undefined;
}

/** For `openPaths`: whether a folder is read whole. */
export async function isSourceFolder(path: string): Promise<boolean> {
  return (await firstRecognising(SOURCE_FOLDER_FORMATS, path)) !== undefined;
}

/** Gives `fill` a sink, and resolves when all that it added is committed. */
export async function withSink(
  db: Database,
  actor: Actor,
  options: Partial<SinkOptions>,
  fill: (sink: ImportSink) => Promise<void>,
): Promise<ImportSummary> {
  const noiseFrames = await readSetting(db, NOISE_FRAMES);
  const sink = new ImportSink(db, actor, {
    ...options,
    keepUnrecognised: options.keepUnrecognised ?? false,
    noiseFrames,
  });
  try {
    await fill(sink);
    await sink.close();
  } finally {
    await sink.dispose();
  }
  if (sink.summary.added >= WORTH_ANALYSING) await refreshStatistics(db);
  return sink.summary;
}

/** The one way in for pastes, uploads, the API and the command line. A bad item is reported; the rest go in. */
export async function runImport(
  db: Database,
  actor: Actor,
  inputs: AsyncIterable<OpenedInput> | OpenedInput[],
  options: ImportOptions = {},
): Promise<ImportSummary> {
  const startedAt = new Date();
  const names: string[] = [];
  let current: InputFile | undefined;
  const onProgress = ({ added, unchanged, rejected }: ImportSummary): void => {
    const fraction = current ? current.bytesRead / Math.max(current.size, 1) : 0;
    options.onProgress?.({ added, unchanged, rejected, file: names.at(-1) ?? "", fraction });
  };

  const summary = await withSink(db, actor, { ...options, onProgress }, async (sink) => {
    const used = new Set<FileFormat | FolderFormat | undefined>();
    for await (const input of inputs) {
      const name = "file" in input ? input.file.name : "folder" in input ? input.folder : input.rejection.file;
      names.push(name);
      current = "file" in input ? input.file : undefined;
      try {
        if ("rejection" in input) {
          sink.reject(input.rejection);
        } else if ("file" in input) {
          const format = await firstRecognising(FILE_FORMATS, input.file);
          used.add(format);
          await format?.import(input.file, sink);
        } else {
          const format = await firstRecognising(SOURCE_FOLDER_FORMATS, input.folder);
          used.add(format);
          await format?.import(input.folder, sink);
        }
      } catch (error) {
        sink.reject(rejectionFor(name, error));
      }
    }
    await sink.flush();
    for (const finish of new Set([...used].map((format) => format?.finish))) await finish?.(sink);
  });

  if (!options.isSample) {
    const { added, unchanged, rejected } = summary;
    const label = storable(
      names.length > 1 ? `${names[0]} and ${names.length - 1} more` : (names[0] ?? "an empty folder"),
    );
    const rejections = summary.rejections.map(({ file, line, reason }) => ({
      file: storable(file),
      line,
      reason: storable(reason),
    }));
    await db.importRun.create({
      data: { label, actorName: actor.name, startedAt, finishedAt: new Date(), added, unchanged, rejected, rejections },
    });
  }
  return summary;
}
