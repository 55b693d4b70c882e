import type { FileFormat, FolderFormat } from "../format";

export const SOURCE_FORMATS: FileFormat[] = [];

export const SOURCE_FOLDER_FORMATS: FolderFormat[] = [];
