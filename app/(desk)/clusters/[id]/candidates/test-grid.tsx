import type { ReactNode } from "react";
import { TestBadge } from "@/components/candidates/badges";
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
function rowsOf({ candidates, testRuns }: OfferedProps): Row[] {
  const rows = candidates.flatMap((candidate) =>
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
  const head = [
    "When",
    "Patch",
    ...(bugs.length > 1 ? ["Bug"] : []),
    "Applies",
    "Builds",
    "Crashed in",
    "Control crashed in",
    "Commit",
    "By",
  ];
  return (
    <details className="border-t">
      <summary className="cursor-pointer px-3 py-2 text-muted text-xs">
        {countOf(testRuns.length, "test run")} in detail
      </summary>
      <Table label="Test runs" head={head}>
        {testRuns.slice(0, MAX_LISTED_RUNS).map((run) => (
          <tr key={run.id} className="text-xs">
            <Td>
              <Time at={run.ranAt} />
            </Td>
            <Td className="min-w-40">{rows.find(({ runs }) => runs.includes(run))?.name ?? "No patch"}</Td>
            {bugs.length > 1 && <Td className="min-w-40">{bugs.find(({ id }) => id === run.bugId)?.title}</Td>}
            <Td>{yesOrNo(run.applies)}</Td>
            <Td>{yesOrNo(run.builds)}</Td>
            <Td className="min-w-24">
              {run.patched ? describeCount(run.patched) : "not run"}
              <span className="block text-muted empty:hidden">{run.problem ?? run.otherCrash}</span>
            </Td>
            <Td>{run.control ? describeCount(run.control) : "not run"}</Td>
            <Td className="font-mono">{run.kernelCommit?.slice(0, 12)}</Td>
            <Td className="whitespace-nowrap">
              <OutsideLink href={run.url}>{run.runner}</OutsideLink>
              {run.hasLog && (
                <a className="link ml-2" href={apiAddress("GET /test-runs/{id}/log", { id: run.id })}>
                  log
                </a>
              )}
            </Td>
          </tr>
        ))}
      </Table>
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
        <p className="border-t px-3 py-2 text-muted text-xs">The first {MOST_BUGS} bugs are shown, the tested ones first.</p>
      )}
      <RunList offered={offered} rows={rows} />
    </>
  );
}
