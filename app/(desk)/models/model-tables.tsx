import type { ReactNode } from "react";
import { TestBadge, VerdictBadge } from "@/components/candidates/badges";
import { CostText } from "@/components/candidates/cost-text";
import { type Column, type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Pagination } from "@/components/ui/pagination";
import { Time } from "@/components/ui/time";
import type { ModelResults } from "@/lib/services/candidates/model-results";
import { countOf } from "@/lib/text/count";
import { modelHref } from "./model-charts";

type Model = ModelResults["models"][number];

function outOf(part: number, whole: number, none: string): ReactNode {
  return whole > 0 ? `${part} of ${whole}` : <span className="text-muted">{none}</span>;
}

export function ModelTable({ models, currency }: ModelResults): ReactNode {
  const cost = (heading: string, side: "generation" | "review"): Column<Model> =>
    column({ heading, cellClass: "min-w-48" }, (row) => (
      <>
        <CostText cost={row[side]} currency={currency} />
        {row.perMergedFix && row[side].bases.length > 0 && (
          <span className="block text-xs">
            Per merged fix: <CostText cost={row.perMergedFix[side]} currency={currency} />
          </span>
        )}
      </>
    ));
  const columns: Columns<Model> = [
    column({ heading: "Model", cellClass: "min-w-40" }, (row) => (
      <>
        <Link href={modelHref(row.model)} className="link wrap-anywhere">
          {row.model}
        </Link>
        {row.fruitlessRuns > 0 && (
          <span className="block text-muted text-xs">{countOf(row.fruitlessRuns, "drafting run")} gave no patch</span>
        )}
      </>
    )),
    numeric("Crash stopped", (row) => (
      <>
        {outOf(row.stopped, row.tested, "none tested")}
        {row.uncontrolled > 0 && (
          <span className="block text-muted text-xs">{row.uncontrolled} passed with no control</span>
        )}
      </>
    )),
    numeric("Plausible", (row) => outOf(row.plausible, row.judged, "none judged")),
    numeric("Merged", (row) => outOf(row.merged, row.candidates, "no candidate")),
    cost("Generation", "generation"),
    cost("Review", "review"),
  ];
  return <DataTable label="Models" rows={models} rowKey="model" rowClass="align-top" columns={columns} />;
}

export function CandidateTable({ candidates: { items, ...paging } }: ModelResults): ReactNode {
  const columns: Columns<(typeof items)[number]> = [
    column({ heading: "Patch", cellClass: "min-w-64" }, ({ seriesId, postingId, clusterId, title }) => (
      <Link
        href={clusterId ? `/clusters/${clusterId}#candidates` : `/series/${seriesId}?posting=${postingId}`}
        className="link wrap-anywhere"
      >
        {title}
      </Link>
    )),
    column({ heading: "Model", cellClass: "whitespace-nowrap" }, ({ model }) => model),
    column("Test", ({ test }) => <TestBadge result={test} />),
    column("Verdict", ({ verdict }) => <VerdictBadge verdict={verdict} />),
    column("Merged", ({ merged }) => (merged ? "yes" : "no")),
    column("Date", ({ postedAt }) => <Time at={postedAt} />),
  ];
  return (
    <>
      <DataTable label="Candidates" rows={items} rowKey="postingId" columns={columns} />
      <Pagination {...paging} />
    </>
  );
}
