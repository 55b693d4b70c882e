/**
 * What a comment is on. `patchNumber` 0 is the cover letter. With a `file`, `line` is a line of the diff: its number
 * after the patch, or minus its number before for a removed line. Without, it counts the message's lines from 1, and
 * 0 is the mail as a whole.
 */
export type Place = { patchNumber: number; file: string; line: number };

export const CLOSINGS = {
  "Reviewed-by": "Reviewed-by",
  "Acked-by": "Acked-by",
  "Tested-by": "Tested-by",
  applied: "Applied, thanks",
} as const;

export type Closing = keyof typeof CLOSINGS;

export function placeKey({ patchNumber, file, line }: Place): string {
  return `${patchNumber} ${line} ${file}`;
}

export function diffLineNumber({
  oldNumber,
  newNumber,
}: {
  oldNumber: number | null;
  newNumber: number | null;
}): number {
  return newNumber ?? -(oldNumber ?? 0);
}
