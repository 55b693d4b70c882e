import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { formatMinutes } from "@/lib/cost/duration";
import type { Range } from "@/lib/desk-check/price";
import type { PricedPrecedent, ReviewPrice } from "@/lib/services/desk-check/price-review";
import { countOf, formatCount } from "@/lib/text/count";
import { ExpandableRow } from "./expandable-row";

/** Rounded outwards, since more digits would claim a precision that the estimate lacks. */
export function formatRange({ low, high }: Range): string {
  const inMinutes = high <= 60;
  const rounded = (minutes: number, round: (value: number) => number): number => {
    if (inMinutes) return round(minutes / 5) * 5;
    return minutes >= 600 ? round(minutes / 60) : round(minutes / 6) / 10;
  };
  const [from, to] = [rounded(low, Math.floor), rounded(high, Math.ceil)];
  return `${from === 0 ? "up to" : from === to ? "about" : `${from} to`} ${to} ${inMinutes ? "min" : "h"}`;
}

const COLUMNS: Columns<PricedPrecedent> = [
  column(
    { heading: "Similar series", cellClass: "wrap-anywhere min-w-48" },
    ({ postingId, seriesId, title, version }) => (
      <Link className="link" href={`/series/${seriesId}?posting=${postingId}&tab=cost`}>
        {title} (v{version})
      </Link>
    ),
  ),
  numeric("Patches", ({ patches }) => patches),
  numeric("Lines", ({ lines }) => formatCount(lines)),
  numeric("Review", ({ minutes, estimated }) => (
    <span className={estimated ? "italic" : undefined}>
      {formatMinutes(minutes)} <span className="text-muted text-xs">{estimated ? "estimated" : "logged"}</span>
    </span>
  )),
];

export function ReviewPriceRow({ price }: { price: ReviewPrice }): ReactNode {
  const { minutes, precedents, precedentsNeeded, formula } = price;
  const table = (
    <DataTable label="The series that the price is based on" rows={precedents} rowKey="postingId" columns={COLUMNS} />
  );
  if (!minutes) {
    const summary = `Too little history: ${formatCount(precedents.length)} of the ${precedentsNeeded} reviewed series of similar size that a price needs.`;
    return (
      <ExpandableRow badge={<Badge>Unknown</Badge>} name="price" summary={summary}>
        {precedents.length > 0 && table}
      </ExpandableRow>
    );
  }
  const estimated = precedents.filter((precedent) => precedent.estimated).length;
  const summary = (
    <>
      Likely <strong className="font-semibold italic">{formatRange(minutes.likely)}</strong> of review: the middle half
      of {countOf(precedents.length, "similar series", "similar series")}. Four in five took {formatRange(minutes.wide)}
      .
    </>
  );
  return (
    <ExpandableRow badge={<Badge>Estimate</Badge>} name="price" summary={summary}>
      <p className="text-muted text-xs">
        All reviewers' time for one version. Similar means near in changed lines. {precedents.length - estimated} of
        these times were logged
        {estimated > 0 && `, and ${estimated} estimated from the mail as ${formula}`}.
      </p>
      {table}
    </ExpandableRow>
  );
}
