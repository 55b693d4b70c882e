import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Table, Td, Th } from "@/components/ui/table";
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

function Precedents({ precedents }: { precedents: PricedPrecedent[] }): ReactNode {
  const head = (
    <>
      <Th>Similar series</Th>
      <Th numeric>Patches</Th>
      <Th numeric>Lines</Th>
      <Th numeric>Review</Th>
    </>
  );
  return (
    <Table label="The series that the price is based on" head={head}>
      {precedents.map(({ postingId, seriesId, title, version, patches, lines, minutes, estimated }) => (
        <tr key={postingId}>
          <Td className="wrap-anywhere min-w-48">
            <Link className="link" href={`/series/${seriesId}?posting=${postingId}&tab=cost`}>
              {title} (v{version})
            </Link>
          </Td>
          <Td numeric>{patches}</Td>
          <Td numeric>{formatCount(lines)}</Td>
          <Td numeric className={estimated ? "italic" : undefined}>
            {formatMinutes(minutes)} <span className="text-muted text-xs">{estimated ? "estimated" : "logged"}</span>
          </Td>
        </tr>
      ))}
    </Table>
  );
}

export function ReviewPriceRow({ price }: { price: ReviewPrice }): ReactNode {
  const { minutes, precedents, precedentsNeeded, formula } = price;
  if (!minutes) {
    const summary = `Too little history: ${formatCount(precedents.length)} of the ${precedentsNeeded} reviewed series of similar size that a price needs.`;
    return (
      <ExpandableRow badge={<Badge>Unknown</Badge>} name="price" summary={summary}>
        {precedents.length > 0 && <Precedents precedents={precedents} />}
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
      <Precedents precedents={precedents} />
    </ExpandableRow>
  );
}
