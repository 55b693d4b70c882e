"use client";

import { type ReactNode, useState } from "react";
import { useReply } from "@/components/api/use-lookup";
import { DeskResultBadge } from "@/components/desk-result-badge";
import { Button } from "@/components/ui/button";
import { type Columns, column, DataTable } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Notice, Panel } from "@/components/ui/page";
import type { ReplyOf } from "@/lib/api/routes";
import type { Thresholds } from "@/lib/desk-check/thresholds";
import { SERIES_STATES } from "@/lib/series/state";
import { countOf, formatCount } from "@/lib/text/count";

type Preview = ReplyOf<"POST /thresholds/{subsystem}/preview">;

function Summary({ checked, unchecked, accepted, now, proposed }: Preview): ReactNode {
  const figure = (name: keyof Preview["now"]): string =>
    `${formatCount(proposed[name])}${proposed[name] === now[name] ? "" : ` (now ${formatCount(now[name])})`}`;
  return (
    <p role="status" className="p-3">
      Of {countOf(checked, "past posting")},{" "}
      <strong className="font-semibold">{figure("returned")} would be returned</strong> and {figure("warned")} would get
      a warning. Of the {formatCount(accepted)} that were accepted, {figure("acceptedButReturned")} would be returned.
      {unchecked > 0 && ` Not checked yet: ${formatCount(unchecked)}.`}
    </p>
  );
}

const COLUMNS: Columns<Preview["items"][number]> = [
  column({ heading: "Posting", cellClass: "wrap-anywhere min-w-56" }, (row) => (
    <>
      <Link className="link" href={`/series/${row.seriesId}?posting=${row.postingId}`}>
        {row.title} (v{row.version})
      </Link>
      <div className="text-muted text-xs">{row.reasons.join(". ")}</div>
    </>
  )),
  column({ heading: "Outcome", cellClass: "whitespace-nowrap" }, ({ state }) => SERIES_STATES[state]),
  column("Now", ({ now }) => <DeskResultBadge result={now} />),
  column("With these", ({ proposed }) => <DeskResultBadge result={proposed} />),
];

export function ThresholdPreview({ subsystem, thresholds }: { subsystem: string; thresholds: Thresholds }): ReactNode {
  // A page number holds only for the thresholds that it was chosen under.
  const [paging, setPaging] = useState({ thresholds, page: 1 });
  const page = paging.thresholds === thresholds ? paging.page : 1;
  const { latest: preview, error } = useReply("POST /thresholds/{subsystem}/preview", { subsystem, thresholds, page });

  return (
    <Panel
      flush
      title="Preview"
      description="The subsystem's past postings under the thresholds above. Changed results come first."
    >
      {error && <Notice tone="bad">{error}</Notice>}
      {!error && (preview ? <Summary {...preview} /> : <p className="p-3 text-muted">Loading…</p>)}
      {preview && preview.total > 0 && (
        <DataTable
          label="Postings that are or would be returned"
          rows={preview.items}
          rowKey="postingId"
          columns={COLUMNS}
        />
      )}
      {preview && preview.total > preview.perPage && (
        <div className="flex items-center justify-end gap-2 border-t px-3 py-2 text-muted text-xs">
          Page {preview.page} of {Math.ceil(preview.total / preview.perPage)}
          <Button small disabled={page === 1} onClick={() => setPaging({ thresholds, page: page - 1 })}>
            Previous
          </Button>
          <Button
            small
            disabled={page * preview.perPage >= preview.total}
            onClick={() => setPaging({ thresholds, page: page + 1 })}
          >
            Next
          </Button>
        </div>
      )}
    </Panel>
  );
}
