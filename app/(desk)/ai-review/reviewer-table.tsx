import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Table, Td, Th } from "@/components/ui/table";
import type { ReviewerFigures } from "@/lib/cost/ai-reviewer";
import { formatMinutes } from "@/lib/cost/duration";
import { totalMoney } from "@/lib/cost/ledger";
import { formatMoney } from "@/lib/cost/money";
import { formatShare } from "@/lib/cost/statistics";
import { formatCount } from "@/lib/text/count";

export type NamedFigures = ReviewerFigures & { name: string; href: string };

export function formatReviewerMoney({ cost }: ReviewerFigures, currency: string): string {
  const money = totalMoney(cost);
  if (money === null) return "unknown";
  const qualifier = cost.fullyPriced ? (cost.estimatedMoney === null ? "" : "≈ ") : "at least ";
  return qualifier + formatMoney(money, currency);
}

function orUnknown(figure: string, sample?: string): ReactNode {
  if (figure === "unknown") return <span className="text-muted">unknown</span>;
  return (
    <>
      {figure} {sample && <span className="text-muted text-xs">{sample}</span>}
    </>
  );
}

const COLUMNS: [label: string, read: (row: ReviewerFigures, currency: string) => ReactNode][] = [
  ["Postings", (row) => formatCount(row.postings)],
  ["Findings", (row) => formatCount(row.findings)],
  ["Unverified", (row) => formatCount(row.verdicts.unverified)],
  ["Unique", (row) => orUnknown(formatShare(row.uniqueShare), `${row.unique}/${row.checked}`)],
  ["Wrong", (row) => orUnknown(formatShare(row.wrongShare), `${row.verdicts.false}/${row.checked}`)],
  ["Unique and wrong", (row) => orUnknown(formatShare(row.uniqueWrongShare), `${row.verdicts.false}/${row.unique}`)],
  ["Overlap", (row) => orUnknown(formatShare(row.overlap), `${row.reproduced}/${row.humanFindings}`)],
  ["Checking per confirmed", (row) => orUnknown(formatMinutes(row.minutesPerConfirmed))],
  ["Money", (row, currency) => orUnknown(formatReviewerMoney(row, currency))],
];

type Props = { label: string; heading: string; rows: NamedFigures[]; currency: string };

export function ReviewerTable({ label, heading, rows, currency }: Props): ReactNode {
  const head = [heading, ...COLUMNS.map(([name]) => name)].map((name, index) => (
    <Th key={name} numeric={index > 0}>
      {name}
    </Th>
  ));
  return (
    <Table label={label} head={head}>
      {rows.map((row) => (
        <tr key={row.name}>
          <Td className="whitespace-nowrap">
            <Link href={row.href} className="link">
              {row.name}
            </Link>
          </Td>
          {COLUMNS.map(([name, read]) => (
            <Td key={name} numeric>
              {read(row, currency)}
            </Td>
          ))}
        </tr>
      ))}
    </Table>
  );
}
