import { revealHidden } from "@/lib/text/hidden-characters";

export const EXIT = { success: 0, rejected: 1, wrongCall: 2 } as const;

/** Crash logs and mail may hold escape sequences and direction marks, which must not reach a terminal. */
function asPlainText(text: string): string {
  return revealHidden(text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD"));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

export function printText(text: string): void {
  process.stdout.write(`${asPlainText(text)}\n`);
}

/** One line of progress that the next replaces. Only a terminal gets it. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${asPlainText(text).slice(0, process.stderr.columns - 1)}`);
}

/** Progress, warnings and errors. */
export function printNotice(text: string): void {
  showStatus("");
  process.stderr.write(`${asPlainText(text)}\n`);
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  const lines = [header, ...rows].map((row) => row.map(String));
  const widths = header.map((_, column) => lines.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  for (const row of lines) {
    printText(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    );
  }
}
