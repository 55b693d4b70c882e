import type { Database } from "@/lib/db/client";
import { describeOutage } from "@/lib/db/failure";
import { refreshStatistics } from "@/lib/db/housekeeping";
import { wholeDatabase } from "@/lib/db/visibility/scoped-database";
import { Refusal } from "@/lib/errors";
import type { InputFile } from "@/lib/input/input-file";
import { type OpenedInput, rejectionFor } from "@/lib/input/open-paths";
import { intakeCircleOf, type Visibility } from "@/lib/services/access/circles";
import { databaseFor } from "@/lib/services/access/reader";
import type { Actor } from "@/lib/services/actor";
import { ImportSink, type ImportSummary, type SinkOptions } from "@/lib/services/reports/import-sink";
import { NOISE_FRAMES } from "@/lib/services/reports/noise-frames";
import { readSetting } from "@/lib/services/settings";
import { countOf } from "@/lib/text/count";
import { DAY_MS } from "@/lib/text/dates";
import type { FileFormat } from "./format";
import { COST_FORMATS } from "./formats/costs";
import { consoleLog, jsonLines, unreadable } from "./formats/crashes";
import { revealSheet } from "./formats/lineage";
import { MAIL_FORMATS } from "./formats/mail";
import { MAINTAINERS_FORMATS } from "./formats/maintainers";
import { SOURCE_FOLDER_FORMATS, SOURCE_FORMATS } from "./formats/sources";
import { ImportRecord } from "./import-runs";

export type ImportProgress = Pick<ImportSummary, "added" | "unchanged" | "rejected"> & {
  file: string;
  /** How much of that file is read, from 0 to 1. */
  fraction: number;
};

export type ImportOptions = Partial<Pick<SinkOptions, "keepUnrecognised" | "date" | "isSample" | "onRejection">> & {
  visibility?: Visibility;
  onProgress?: (progress: ImportProgress) => void;
};

/** What these say is as visible as the series or bug that it is about. */
const ANNOTATIONS: FileFormat[] = [revealSheet, ...COST_FORMATS, ...MAINTAINERS_FORMATS];

/** The first that recognises a file reads it. */
const FILE_FORMATS: FileFormat[] = [
  unreadable,
  ...SOURCE_FORMATS,
  ...MAIL_FORMATS,
  ...ANNOTATIONS,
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

/** An outage's own message says that nothing was written, which holds for one request but not for an import. */
function cutOffBy(error: unknown, { added }: ImportSummary): unknown {
  const cause = describeOutage(error)?.split(".")[0];
  if (!cause) return error;
  return new Refusal(
    "unavailable",
    `${cause}, so the import was cut off after adding ${countOf(added, "item")}. What went in is kept, and importing again adds the rest.`,
  );
}

/** Gives `fill` a sink, and resolves when all that it added is committed. All but the sample is listed as an import. */
export async function withSink(
  db: Database,
  actor: Actor,
  { label, sourceId, ...options }: Partial<SinkOptions> & { label: string; sourceId?: number },
  fill: (sink: ImportSink, record?: ImportRecord) => Promise<void>,
): Promise<ImportSummary> {
  const { keepUnrecognised = false, isSample = false, circleId = null } = options;
  const noiseFrames = await readSetting(db, NOISE_FRAMES);
  const record = isSample ? undefined : await ImportRecord.open(db, actor, { label, circleId, sourceId });
  const arrival = { importId: record?.id ?? 0, circleId, isSample, isAutomatic: sourceId !== undefined };
  const sink = new ImportSink(db, actor, { ...options, ...arrival, keepUnrecognised, noiseFrames });
  if (record) record.summary = sink.summary;
  try {
    await fill(sink, record);
    await sink.close();
    await record?.finish();
  } catch (error) {
    await sink.settle();
    await record?.cutOff();
    throw cutOffBy(error, sink.summary);
  } finally {
    await sink.dispose();
  }
  if (sink.summary.added >= WORTH_ANALYSING) await refreshStatistics(wholeDatabase(db));
  return sink.summary;
}

/** The one way in for pastes, uploads, the API and the command line. A bad item is reported; the rest go in. */
export async function runImport(
  db: Database,
  actor: Actor,
  inputs: AsyncIterable<OpenedInput> | OpenedInput[],
  options: ImportOptions = {},
): Promise<ImportSummary> {
  if (options.date && +options.date > Date.now() + DAY_MS)
    throw new Refusal("invalid_input", "The date is in the future.");
  const circleId = options.visibility === "private" ? await intakeCircleOf(db, actor) : null;
  const names: string[] = [];
  let current: InputFile | undefined;
  const onProgress = ({ added, unchanged, rejected }: ImportSummary): void => {
    const fraction = current ? current.bytesRead / Math.max(current.size, 1) : 0;
    options.onProgress?.({ added, unchanged, rejected, file: names.at(-1) ?? "", fraction });
  };

  const opening = { ...options, onProgress, circleId, label: "an empty folder" };
  const summary = await withSink(db, actor, opening, async (sink, record) => {
    for await (const input of inputs) {
      const name = "file" in input ? input.file.name : "folder" in input ? input.folder : input.rejection.file;
      names.push(name);
      if (record) record.label = names.length > 1 ? `${names[0]} and ${names.length - 1} more` : name;
      current = "file" in input ? input.file : undefined;
      try {
        if ("rejection" in input) {
          sink.reject(input.rejection);
        } else if ("file" in input) {
          const format = await firstRecognising(FILE_FORMATS, input.file);
          if (circleId !== null && format && ANNOTATIONS.includes(format)) {
            throw new Refusal(
              "invalid_input",
              "Only crashes and mail can be imported as private. This file would be as visible as what it names: import it on its own.",
            );
          }
          await format?.import(input.file, sink);
        } else {
          const format = await firstRecognising(SOURCE_FOLDER_FORMATS, input.folder);
          await format?.import(input.folder, sink);
        }
      } catch (error) {
        sink.reject(rejectionFor(name, error));
      }
    }
  });

  // A crash may have joined a private bug that its importer cannot see.
  const reader = await databaseFor(db, actor);
  const seen = await reader.bug.findMany({ where: { id: { in: summary.bugIds } }, select: { id: true } });
  return { ...summary, bugIds: summary.bugIds.filter((bugId) => seen.some(({ id }) => id === bugId)) };
}
