import type { ReactNode } from "react";
import { TestBadge } from "@/components/candidates/badges";
import { type Columns, column, DataTable } from "@/components/ui/data-table";
import { OutsideLink } from "@/components/ui/outside-link";
import { Table, Td, Th } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { apiAddress } from "@/lib/api/address";
import { describeCount, readTestRuns } from "@/lib/candidate/test-run";
import { groupBy } from "@/lib/collections";
import type { LoadedTestRun } from "@/lib/services/test-runs/load-test-runs";
import { countOf } from "@/lib/text/count";
import { nameOf, type OfferedProps } from "./candidate-columns";

type Row = { key: string; name: string; runs: LoadedTestRun[] };

const MAX_LISTED_RUNS = 20;
const MOST_ROWS = 10;
const MOST_BUGS = 6;
const isControlOnly = (run: LoadedTestRun): boolean =>
  !run.patched && run.control !== null && run.postingIds.length === 0;
const yesOrNo = (value: boolean | null): string => (value === null ? "–" : value ? "yes" : "no");

/** Every candidate, its earlier versions that were tested, and the patches that only syzbot was sent. */
function rowsOf({ outlines, testRuns }: OfferedProps): Row[] {
  const rows = outlines.flatMap((candidate) =>
    [candidate, ...candidate.earlierVersions].flatMap(({ postingId, version }, age): Row[] => {
      const runs = testRuns.filter(({ postingIds }) => postingIds.includes(postingId));
      const name = `${nameOf(candidate)} ${age ? `earlier version, v${version}` : candidate.title}`;
      return age === 0 || runs.length > 0 ? [{ key: String(postingId), name, runs }] : [];
    }),
  );
  const shown = new Set(rows.flatMap(({ runs }) => runs));
  const loose = testRuns.filter((run) => !shown.has(run) && !isControlOnly(run));
  const others = [...groupBy(loose, (run) => run.request?.messageId ?? `run ${run.id}`)].map(([key, runs]) => {
    const { request } = runs[0] ?? {};
    const name = request?.sender
      ? `A patch in a #syz test mail from ${request.sender}`
      : "A patch that is not among the candidates";
    return { key, name, runs };
  });
  return [...rows, ...others];
}

function RunList({ offered: { testRuns, bugs }, rows }: { offered: OfferedProps; rows: Row[] }): ReactNode {
  const patchOf = (run: LoadedTestRun): string => rows.find(({ runs }) => runs.includes(run))?.name ?? "No patch";
  const columns: Columns<LoadedTestRun> = [
    column("When", (run) => <Time at={run.ranAt} />),
    column({ heading: "Patch", cellClass: "min-w-40" }, patchOf),
    bugs.length > 1 &&
      column({ heading: "Bug", cellClass: "min-w-40" }, (run) => bugs.find(({ id }) => id === run.bugId)?.title),
    column("Applies", (run) => yesOrNo(run.applies)),
    column("Builds", (run) => yesOrNo(run.builds)),
    column({ heading: "Crashed in", cellClass: "min-w-24" }, (run) => (
      <>
        {run.patched ? describeCount(run.patched) : "not run"}
        <span className="block text-muted empty:hidden">{run.problem ?? run.otherCrash}</span>
      </>
    )),
    column("Control crashed in", (run) => (run.control ? describeCount(run.control) : "not run")),
    column({ heading: "Commit", cellClass: "font-mono" }, (run) => run.kernelCommit?.slice(0, 12)),
    column({ heading: "By", cellClass: "whitespace-nowrap" }, (run) => (
      <>
        <OutsideLink href={run.url}>{run.runner}</OutsideLink>
        {run.hasLog && (
          <a className="link ml-2" href={apiAddress("GET /test-runs/{id}/log", { id: run.id })}>
            log
          </a>
        )}
      </>
    )),
  ];
  const listed = testRuns.slice(0, MAX_LISTED_RUNS);
  return (
    <details className="border-t">
      <summary className="cursor-pointer px-3 py-2 text-muted text-xs">
        {countOf(testRuns.length, "test run")} in detail
      </summary>
      <DataTable label="Test runs" rows={listed} rowKey="id" rowClass="text-xs" columns={columns} />
    </details>
  );
}

export function TestGrid(offered: OfferedProps): ReactNode {
  const { testRuns } = offered;
  const bugs = offered.bugs.slice(0, MOST_BUGS);
  const rows = rowsOf(offered);
  const shown = rows.length > MOST_ROWS ? rows.filter(({ runs }) => runs.length > 0).slice(-MOST_ROWS) : rows;
  const controlOn = (bugId: number): string => {
    const latest = testRuns.find((run) => run.bugId === bugId && run.control)?.control;
    return latest ? `crashed in ${describeCount(latest)}` : "not run";
  };
  const head = (
    <>
      <Th>What was tested on what{shown.length < rows.length && `: ${shown.length} of ${rows.length} patches`}</Th>
      {bugs.map(({ id, title, hasReproducer }) => (
        <Th key={id} className="wrap-anywhere min-w-44 whitespace-normal! align-bottom">
          {title}
          {!hasReproducer && <span className="block font-normal">no reproducer here</span>}
        </Th>
      ))}
    </>
  );
  return (
    <>
      <Table label="Candidates against bugs" head={head}>
        {shown.map(({ key, name, runs }) => (
          <tr key={key}>
            <Th scope="row" className="wrap-anywhere min-w-48 whitespace-normal! font-normal">
              {name}
            </Th>
            {bugs.map(({ id }) => (
              <Td key={id}>
                <TestBadge {...readTestRuns(runs.filter(({ bugId }) => bugId === id))} />
              </Td>
            ))}
          </tr>
        ))}
        <tr className="text-muted text-xs">
          <Th scope="row" className="font-normal">
            Latest control, unpatched
          </Th>
          {bugs.map(({ id }) => (
            <Td key={id}>{controlOn(id)}</Td>
          ))}
        </tr>
      </Table>
      {bugs.length < offered.bugs.length && (
        <p className="border-t px-3 py-2 text-muted text-xs">
          The first {MOST_BUGS} bugs are shown, the tested ones first.
        </p>
      )}
      <RunList offered={offered} rows={rows} />
    </>
  );
}
