import type { FileFormat } from "../format";

export const LINEAGE_FORMATS: FileFormat[] = [];
