import type { FileFormat } from "../format";

export const MAINTAINERS_FORMATS: FileFormat[] = [];
