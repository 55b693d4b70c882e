import type { ReactNode } from "react";
import { type DiffMark, diffAnchor, diffHref } from "@/components/diff/diff-mark";
import { DiffStat } from "@/components/diff/file-diff";
import { InlineComments } from "@/components/review/inline-comments";
import { type Columns, column, DataTable, numeric } from "@/components/ui/data-table";
import { Link } from "@/components/ui/link";
import { Notice, Panel } from "@/components/ui/page";
import { Pagination } from "@/components/ui/pagination";
import { StepKeys } from "@/components/ui/step-keys";
import { diffPages, type PatchPart, pageShowing } from "@/lib/review/diff-pages";
import { findingsInDiff, getPatches, type ReviewedPatch } from "@/lib/services/series/get-patches";
import type { SeriesVersion } from "@/lib/services/series/get-series";
import { deskCheckMarks } from "./desk-check/desk-check";
import { PatchPanel, ReviewedText, TagCounts } from "./patch-panel";
import type { SectionProps } from "./section";

/** What the diffs may weigh, together with the list of patches and the notes in them. */
const ROOM = { all: 380_000, listed: 1500, mark: 700, least: 150_000 };
const PATCHES_LISTED = 40;

type Props = { section: SectionProps; posting: SeriesVersion; page?: number; place: Parameters<typeof pageShowing>[1] };

async function loadMarks(section: SectionProps): Promise<DiffMark[]> {
  const [findings, objections] = await Promise.all([
    findingsInDiff(section.viewer.db, section.postingId),
    deskCheckMarks(section),
  ]);
  const marks = findings.map(
    ({ text, verdict, ...finding }): DiffMark => ({
      ...finding,
      message: text,
      tone: verdict === "confirmed" ? "bad" : "accent",
    }),
  );
  return [...objections, ...marks];
}

function PatchList({
  section,
  posting,
  patches,
  shown,
}: Props & { patches: ReviewedPatch[]; shown: PatchPart[] }): ReactNode {
  const hrefOf = (patch: number): string =>
    shown.some(({ index, message }) => index === patch && message !== null)
      ? `#${diffAnchor({ patch })}`
      : diffHref(section.seriesId, posting.id, { patch });
  const columns: Columns<ReviewedPatch> = [
    numeric({ heading: "#", cellClass: "text-muted" }, ({ index }) => index),
    column({ heading: "Patch", cellClass: "w-full" }, ({ index, title }) => (
      <Link className="wrap-anywhere hover:underline" href={hrefOf(index)}>
        {title}
      </Link>
    )),
    column({ heading: "Tags", className: "max-sm:hidden" }, (patch) => <TagCounts patch={patch} />),
    // Not green: the reply may have been an objection.
    column("Reviewed", ({ index }) =>
      posting.reviewedPatches.includes(index) ? "Yes" : <span className="text-muted">No</span>,
    ),
    numeric({ heading: "Lines", className: "max-sm:hidden" }, (patch) => (
      <DiffStat insertions={patch.insertions} deletions={patch.deletions} />
    )),
  ];
  return (
    <Panel flush>
      <DataTable label="Patches" rows={patches} rowKey="index" columns={columns} />
    </Panel>
  );
}

export async function Patches(props: Props): Promise<ReactNode> {
  const { section, posting } = props;
  const [{ coverLetter, patches }, marks] = await Promise.all([
    getPatches(section.viewer.db, posting.id),
    loadMarks(section),
  ]);
  const listWeight = ROOM.listed * Math.min(patches.length, PATCHES_LISTED);
  const room = Math.max(ROOM.least, ROOM.all - listWeight - ROOM.mark * marks.length);
  const pages = diffPages(
    [...(coverLetter ? [{ index: 0, commitMessage: coverLetter, files: [] }] : []), ...patches],
    room,
  );
  const page = props.page ?? pageShowing(pages, props.place);
  const shown = pages[page - 1] ?? [];
  const firstListed = Math.min(
    patches.findIndex(({ index }) => index >= (shown[0]?.index ?? 0)),
    patches.length - PATCHES_LISTED,
  );
  const listed = patches.slice(Math.max(0, firstListed)).slice(0, PATCHES_LISTED);
  return (
    <>
      <StepKeys selector="section[id^=patch-]" noun="patch" next="j" previous="k" />
      {!posting.complete && (
        <Notice tone="warn">
          Only {patches.length} of {posting.patchCount} patches are here. The others may have gone to another list, and
          will be added when their mail is imported.
        </Notice>
      )}
      {posting.patchCount > 1 && patches.length > 0 && <PatchList {...props} patches={listed} shown={shown} />}
      {pages.length > 1 && (
        <p id="diffs" className="scroll-mt-16 text-muted text-xs">
          Page {page} of {pages.length}.{page < pages.length && " Press . for the next."}
        </p>
      )}
      {shown.map((part) => {
        const patch = patches.find(({ index }) => index === part.index);
        return (
          <div key={part.index} data-patch={part.index}>
            {patch ? (
              <PatchPanel {...{ patch, part, posting }} marks={marks.filter((mark) => mark.patch === part.index)} />
            ) : (
              <Panel flush title="Cover letter">
                <ReviewedText text={part.message ?? ""} noun="series" />
              </Panel>
            )}
          </div>
        );
      })}
      <Pagination page={page} perPage={1} total={pages.length} anchor="diffs" />
      <InlineComments key={page} />
    </>
  );
}
