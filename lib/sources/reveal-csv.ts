import { dateOrderOf, readDate } from "@/lib/csv/dates";
import { hasSheetHeader, type RowProblem, readSheet } from "@/lib/csv/read";
import { isRefusal, Refusal } from "@/lib/errors";
import { REVEAL_FACTORS, type RevealFactor, readFactor } from "@/lib/lineage/reveal";

const LAYOUT = {
  columns: {
    bug: ["bug", "id", "bug id", "extid", "syzbot id", "link", "bug link", "url"],
    title: ["title", "bug name", "name"],
    revealed: ["revealed", "revealed at", "revealing date", "reveal date"],
    factor: ["factor", "revealing factor"],
    introduced: ["introduced", "introduced at", "introduction date", "merge date"],
    note: ["note", "notes", "comment"],
  },
  required: [["bug", "title"], ["revealed"], ["factor"]],
} as const;

export type RevealRow = {
  line: number;
  bug: string;
  revealedAt: Date;
  factor: RevealFactor;
  introducedAt?: Date;
  note: string;
};

/** Two of its columns are enough, so that a sheet which lacks the third is told so. */
export function isRevealCsv(head: Uint8Array): boolean {
  return LAYOUT.required.some((missing) =>
    hasSheetHeader(head, { ...LAYOUT, required: LAYOUT.required.filter((group) => group !== missing) }),
  );
}

export function readRevealCsv(bytes: Uint8Array): { rows: RevealRow[]; problems: RowProblem[] } {
  const sheet = readSheet(bytes, LAYOUT);
  const order = dateOrderOf(sheet.rows.flatMap(({ cells }) => [cells.revealed, cells.introduced]));
  const rows: RevealRow[] = [];
  for (const { line, cells } of sheet.rows) {
    try {
      const bug = cells.bug || cells.title;
      const factor = readFactor(cells.factor);
      if (!bug || !cells.revealed)
        throw new Refusal("invalid_input", `The row has no ${bug ? "revealing date" : "bug"}.`);
      if (!factor) {
        throw new Refusal(
          "invalid_input",
          `"${cells.factor.slice(0, 60)}" is not a factor. Use one of: ${Object.values(REVEAL_FACTORS).join(", ")}.`,
        );
      }
      const introducedAt = cells.introduced ? readDate(cells.introduced, order) : undefined;
      rows.push({ line, bug, revealedAt: readDate(cells.revealed, order), factor, introducedAt, note: cells.note });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      sheet.problems.push({ line, message: error.message });
    }
  }
  return { rows, problems: sheet.problems };
}
