import type { FileFormat } from "../format";

export const COST_FORMATS: FileFormat[] = [];
