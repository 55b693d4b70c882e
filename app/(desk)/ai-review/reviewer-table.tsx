import type { ReactNode } from "react";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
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

const shareOf = (share: number | null, part: number, whole: number): ReactNode =>
  orUnknown(formatShare(share), `${part}/${whole}`);

type Props = { label: string; heading: string; rows: NamedFigures[]; currency: string };

export function ReviewerTable({ label, heading, rows, currency }: Props): ReactNode {
  const columns: Columns<NamedFigures> = [
    column({ heading, cellClass: "whitespace-nowrap" }, ({ name, href }) => (
      <Link href={href} className="link">
        {name}
      </Link>
    )),
    numeric("Postings", (row) => formatCount(row.postings)),
    numeric("Findings", (row) => formatCount(row.findings)),
    numeric("Unverified", (row) => formatCount(row.verdicts.unverified)),
    numeric("Unique", (row) => shareOf(row.uniqueShare, row.unique, row.checked)),
    numeric("Wrong", (row) => shareOf(row.wrongShare, row.verdicts.false, row.checked)),
    numeric("Unique and wrong", (row) => shareOf(row.uniqueWrongShare, row.verdicts.false, row.unique)),
    numeric("Overlap", (row) => shareOf(row.overlap, row.reproduced, row.humanFindings)),
    numeric("Checking per confirmed", (row) => orUnknown(formatMinutes(row.minutesPerConfirmed))),
    numeric("Money", (row) => orUnknown(formatReviewerMoney(row, currency))),
  ];
  return <DataTable label={label} rows={rows} rowKey="name" columns={columns} />;
}
