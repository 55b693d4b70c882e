import type { FileFormat } from "../format";

export const MAIL_FORMATS: FileFormat[] = [];
