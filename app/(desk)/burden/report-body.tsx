import type { ReactNode } from "react";
import { EstimateNote } from "@/components/estimate-note";
import { OutdatedNote } from "@/components/outdated-note";
import { StaleMailNote } from "@/components/stale-mail-note";
import type { Viewer } from "@/lib/auth/session";
import { NoSeries } from "./no-series";
import { type BurdenView, chartsHref } from "./view";

/** `path` is the page that shows when the filters are cleared. */
type Props = { viewer: Viewer; view: BurdenView; path?: string; children: ReactNode };

/** The figures with the notes on how far to trust them, or why there are none. */
export function ReportBody({ viewer, view: { report, outdatedAt }, path, children }: Props): ReactNode {
  const isEmpty = report.total.series === 0;
  const clearHref = report.allSubsystems.length > 0 ? chartsHref({}, path) : null;
  return (
    <>
      <StaleMailNote viewer={viewer} />
      <OutdatedNote at={outdatedAt} />
      {isEmpty ? <NoSeries actor={viewer.actor} clearHref={clearHref} /> : children}
      {!isEmpty && report.total.review.minutes.estimated !== null && <EstimateNote estimate={report.estimate} />}
    </>
  );
}
