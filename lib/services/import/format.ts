import type { InputFile } from "@/lib/input/input-file";
import type { ImportSink } from "@/lib/services/reports/import-sink";

type Format = {
  /** Runs once at the end of an import that used this format, after everything is committed. */
  finish?: (sink: ImportSink) => Promise<void>;
};

/** A thrown Refusal rejects the file; the import goes on with the next. */
export type FileFormat = Format & {
  recognises: (file: InputFile) => boolean | Promise<boolean>;
  import: (file: InputFile, sink: ImportSink) => Promise<void>;
};

/** A folder whose files only make sense together. */
export type FolderFormat = Format & {
  recognises: (path: string) => Promise<boolean>;
  import: (path: string, sink: ImportSink) => Promise<void>;
};
