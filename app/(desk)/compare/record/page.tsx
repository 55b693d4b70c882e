import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { type RouteProps, readQuery } from "@/app/page-input";
import { BarChart } from "@/components/charts/bar-chart";
import { formatProbability } from "@/components/suggestions/likelihood";
import { ButtonLink } from "@/components/ui/button";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Page, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import { requireAccess } from "@/lib/auth/session";
import { pagingFields } from "@/lib/services/paging";
import {
  answeredSuggestions,
  answerFields,
  type RecordBand,
  rankerRecord,
} from "@/lib/services/suggestions/ranker-record";
import { countOf } from "@/lib/text/count";

export const metadata: Metadata = { title: "The ranker's record" };

const querySchema = z.object({ ...answerFields, ...pagingFields });

const labelOf = ({ from, to }: RecordBand): string => `${Math.round(from * 100)}–${Math.round(to * 100)}%`;
const percent = (share: number | null): number | null => (share === null ? null : Math.round(share * 100));

export default async function RecordPage(props: RouteProps): Promise<ReactNode> {
  const { db } = await requireAccess("viewer");
  const query = await readQuery(querySchema, props);
  const bands = await rankerRecord(db);
  const answers = await answeredSuggestions(db, query, bands);
  const chosen = bands.find(({ band }) => band === query.band);
  const answered = bands.filter((band) => band.accepted + band.rejected > 0);
  const total = answered.reduce((sum, band) => sum + band.accepted + band.rejected, 0);
  const columns: Columns<(typeof answers.items)[number]> = [
    column({ heading: "Pair", cellClass: "min-w-64" }, ({ bugId, otherBugId, title, otherTitle }) => (
      <Link className="hover:underline" href={`/compare?a=${bugId}&b=${otherBugId}`}>
        <div className="wrap-anywhere">{title}</div>
        <div className="wrap-anywhere">{otherTitle}</div>
      </Link>
    )),
    numeric("Probability", ({ probability }) => formatProbability(probability)),
    column("Answer", ({ accepted }) => (accepted ? "Same" : "Different")),
    column("Decided", ({ decidedAt }) => <Time at={decidedAt} />),
  ];
  return (
    <Page
      title="The ranker's record"
      description="How often people here agreed with a suggestion. Undone decisions and sample data do not count."
      actions={<ButtonLink href="/compare">Compare</ButtonLink>}
    >
      <BarChart
        title="Suggestions accepted, by probability"
        description="When the two bars of a band are alike, the probabilities can be taken at their word here. People choose which pairs to answer, so this is no random sample."
        unit="%"
        category="Probability"
        sample={countOf(total, "decision")}
        series={[
          { key: "accepted", label: "Accepted" },
          { key: "expected", label: "Expected by the ranker", estimated: true },
        ]}
        rows={answered.toReversed().map((band) => ({
          label: labelOf(band),
          values: { accepted: percent(band.acceptedShare), expected: percent(band.expectedShare) },
          count: band.accepted + band.rejected,
          href: `/compare/record?band=${band.band}#answers`,
        }))}
        rowsHref="/compare/record#answers"
        empty="Answer some suggestions with Same or Different, and the record appears here."
      />
      {total > 0 && (
        <Panel id="answers" flush title={chosen ? `Answers at ${labelOf(chosen)}` : "Answers"}>
          <DataTable label="Answered suggestions" rows={answers.items} rowKey="decisionId" columns={columns} />
          <Pagination page={answers.page} perPage={answers.perPage} total={answers.total} />
        </Panel>
      )}
    </Page>
  );
}
