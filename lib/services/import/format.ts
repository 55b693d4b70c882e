import type { InputFile } from "@/lib/input/input-file";
import type { ImportSink } from "@/lib/services/reports/import-sink";

/** A thrown Refusal rejects the file; the import goes on with the next. */
export type FileFormat = {
  recognises: (file: InputFile) => boolean | Promise<boolean>;
  import: (file: InputFile, sink: ImportSink) => Promise<void>;
};

/** A folder whose files only make sense together. */
export type FolderFormat = {
  recognises: (path: string) => Promise<boolean>;
  import: (path: string, sink: ImportSink) => Promise<void>;
};
