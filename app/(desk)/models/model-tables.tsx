import type { ReactNode } from "react";
import { TestBadge, VerdictBadge } from "@/components/candidates/badges";
import { CostText } from "@/components/candidates/cost-text";
import { Link } from "@/components/ui/link";
import { Pagination } from "@/components/ui/pagination";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { ModelResults } from "@/lib/services/candidates/model-results";
import { countOf } from "@/lib/text/count";
import { modelHref } from "./model-charts";

function outOf(part: number, whole: number, none: string): ReactNode {
  return whole > 0 ? `${part} of ${whole}` : <span className="text-muted">{none}</span>;
}

export function ModelTable({ models, currency }: ModelResults): ReactNode {
  const head = (
    <>
      <Th>Model</Th>
      {["Crash stopped", "Plausible", "Merged"].map((name) => (
        <Th key={name} numeric>
          {name}
        </Th>
      ))}
      <Th>Generation</Th>
      <Th>Review</Th>
    </>
  );
  return (
    <Table label="Models" head={head}>
      {models.map((row) => (
        <tr key={row.model} className="align-top">
          <Td className="min-w-40">
            <Link href={modelHref(row.model)} className="link wrap-anywhere">
              {row.model}
            </Link>
            {row.fruitlessRuns > 0 && (
              <span className="block text-muted text-xs">
                {countOf(row.fruitlessRuns, "drafting run")} gave no patch
              </span>
            )}
          </Td>
          <Td numeric>
            {outOf(row.stopped, row.tested, "none tested")}
            {row.uncontrolled > 0 && (
              <span className="block text-muted text-xs">{row.uncontrolled} passed with no control</span>
            )}
          </Td>
          <Td numeric>{outOf(row.plausible, row.judged, "none judged")}</Td>
          <Td numeric>{outOf(row.merged, row.candidates, "no candidate")}</Td>
          {(["generation", "review"] as const).map((side) => (
            <Td key={side} className="min-w-48">
              <CostText cost={row[side]} currency={currency} />
              {row.perMergedFix && row[side].bases.length > 0 && (
                <span className="block text-xs">
                  Per merged fix: <CostText cost={row.perMergedFix[side]} currency={currency} />
                </span>
              )}
            </Td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function CandidateTable({ candidates: { items, ...paging } }: ModelResults): ReactNode {
  return (
    <>
      <Table label="Candidates" head={["Patch", "Model", "Test", "Verdict", "Merged", "Date"]}>
        {items.map(({ seriesId, postingId, clusterId, title, model, test, verdict, merged, postedAt }) => (
          <tr key={postingId}>
            <Td className="min-w-64">
              <Link
                href={clusterId ? `/clusters/${clusterId}#candidates` : `/series/${seriesId}?posting=${postingId}`}
                className="link wrap-anywhere"
              >
                {title}
              </Link>
            </Td>
            <Td className="whitespace-nowrap">{model}</Td>
            <Td>
              <TestBadge result={test} />
            </Td>
            <Td>
              <VerdictBadge verdict={verdict} />
            </Td>
            <Td>{merged ? "yes" : "no"}</Td>
            <Td>
              <Time at={postedAt} />
            </Td>
          </tr>
        ))}
      </Table>
      <Pagination {...paging} />
    </>
  );
}
