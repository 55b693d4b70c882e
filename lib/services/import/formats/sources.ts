import type { ImportSink } from "@/lib/services/reports/import-sink";
import {
  isManagerFolder,
  MANAGER_FOLDER_SOURCE,
  type RecordItem,
  readManagerFolder,
} from "@/lib/sources/manager-workdir";
import { isExportedBug, readExportedBug, readSyzbotJsonFile } from "@/lib/sources/syzbot-files";
import { looksLikeSyzbotJson, SYZBOT_JSON_SOURCE } from "@/lib/sources/syzbot-json";
import type { FileFormat, FolderFormat } from "../format";

async function addAll(items: AsyncIterable<RecordItem>, source: string, sink: ImportSink): Promise<void> {
  for await (const item of items) {
    if ("rejection" in item) sink.reject(item.rejection);
    else await sink.addRecord(item.record, { file: item.file, source });
  }
}

export const SOURCE_FORMATS: FileFormat[] = [
  {
    recognises: (file) => looksLikeSyzbotJson(file.headText),
    import: (file, sink) => addAll(readSyzbotJsonFile(file), SYZBOT_JSON_SOURCE, sink),
  },
];

export const SOURCE_FOLDER_FORMATS: FolderFormat[] = [
  { recognises: isManagerFolder, import: (path, sink) => addAll(readManagerFolder(path), MANAGER_FOLDER_SOURCE, sink) },
  { recognises: isExportedBug, import: (path, sink) => addAll(readExportedBug(path), SYZBOT_JSON_SOURCE, sink) },
];
