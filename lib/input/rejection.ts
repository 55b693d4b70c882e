/** Something that could not be read, and where. */
export type Rejection = { file: string; line?: number; reason: string };

export function describeRejection({ file, line, reason }: Rejection): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${reason}`;
}
