import Link from "next/link";
import type { ReactNode } from "react";
import { type DiffMark, diffAnchor, diffHref } from "@/components/diff/diff-mark";
import { DiffStat, lineCount } from "@/components/diff/file-diff";
import { InlineComments } from "@/components/review/inline-comments";
import { Notice, Panel } from "@/components/ui/page";
import { StepKeys } from "@/components/ui/step-keys";
import { Table, Td, Th } from "@/components/ui/table";
import type { FileDiff } from "@/lib/series/diff";
import { findingsInDiff, getPatches, type ReviewedPatch } from "@/lib/services/series/get-patches";
import type { SeriesVersion } from "@/lib/services/series/get-series";
import { deskCheckMarks } from "./desk-check/desk-check";
import { PatchPanel, ReviewedText, TagCounts } from "./patch-panel";
import type { SectionProps } from "./section";

/** About what a browser lays out without a pause. The files beyond are a click away. */
const LINES_PER_PAGE = 1500;

type Props = { section: SectionProps; posting: SeriesVersion; patch?: number; file?: string };

/** The file asked for, then the patch asked for, then the rest in order, for as long as they fit. */
function filesShown(patches: ReviewedPatch[], { patch, file }: Pick<Props, "patch" | "file">): Set<FileDiff> {
  const asked = patches.find(({ index }) => index === patch)?.files ?? [];
  const askedFile = asked.find(({ path }) => path === file);
  const shown = new Set(askedFile ? [askedFile] : []);
  let room = LINES_PER_PAGE - (askedFile ? Math.min(lineCount(askedFile), LINES_PER_PAGE / 2) : 0);
  const onwards = patches.filter(({ index }) => index > (patch ?? 0)).flatMap(({ files }) => files);
  for (const next of [...asked, ...onwards, ...patches.flatMap(({ files }) => files)]) {
    if (shown.has(next) || lineCount(next) > room) continue;
    shown.add(next);
    room -= lineCount(next);
  }
  return shown;
}

async function loadMarks(section: SectionProps): Promise<DiffMark[]> {
  const findings = await findingsInDiff(section.viewer.db, section.postingId);
  const marks = findings.map(
    ({ text, verdict, ...finding }): DiffMark => ({
      ...finding,
      message: text,
      tone: verdict === "confirmed" ? "bad" : "accent",
    }),
  );
  return [...(await deskCheckMarks(section)), ...marks];
}

function PatchList({
  section,
  posting,
  patches,
  shown,
}: Props & { patches: ReviewedPatch[]; shown: Set<FileDiff> }): ReactNode {
  const head = (
    <>
      <Th numeric>#</Th>
      <Th>Patch</Th>
      <Th className="max-sm:hidden">Tags</Th>
      <Th>Reviewed</Th>
      <Th numeric className="max-sm:hidden">
        Lines
      </Th>
    </>
  );
  return (
    <Panel flush>
      <Table label="Patches" head={head}>
        {patches.map((patch) => {
          const place = { patch: patch.index };
          const isShown = patch.files.every((file) => shown.has(file));
          return (
            <tr key={patch.index}>
              <Td numeric className="text-muted">
                {patch.index}
              </Td>
              <Td className="w-full">
                <Link
                  prefetch={false}
                  className="wrap-anywhere hover:underline"
                  href={isShown ? `#${diffAnchor(place)}` : diffHref(section.seriesId, posting.id, place)}
                >
                  {patch.title}
                </Link>
              </Td>
              <Td className="max-sm:hidden">
                <TagCounts patch={patch} />
              </Td>
              {/* Not green: the reply may have been an objection. */}
              <Td>{posting.reviewedPatches.includes(patch.index) ? "Yes" : <span className="text-muted">No</span>}</Td>
              <Td numeric className="max-sm:hidden">
                <DiffStat insertions={patch.insertions} deletions={patch.deletions} />
              </Td>
            </tr>
          );
        })}
      </Table>
    </Panel>
  );
}

export async function Patches(props: Props): Promise<ReactNode> {
  const { section, posting } = props;
  const [{ coverLetter, patches }, marks] = await Promise.all([
    getPatches(section.viewer.db, posting.id),
    loadMarks(section),
  ]);
  const shown = filesShown(patches, props);
  return (
    <>
      <StepKeys selector="section[id^=patch-]" noun="patch" next="j" previous="k" />
      {!posting.complete && (
        <Notice tone="warn">
          Only {patches.length} of {posting.patchCount} patches are here. The others may have gone to another list, and
          will be added when their mail is imported.
        </Notice>
      )}
      {posting.patchCount > 1 && patches.length > 0 && <PatchList {...props} patches={patches} shown={shown} />}
      {coverLetter && (
        <div data-patch={0}>
          <Panel flush title="Cover letter">
            <ReviewedText text={coverLetter} noun="series" />
          </Panel>
        </div>
      )}
      {patches.map((patch) => (
        <div key={patch.index} data-patch={patch.index}>
          <PatchPanel
            patch={patch}
            posting={posting}
            marks={marks.filter((mark) => mark.patch === patch.index)}
            hiddenBehind={(file) =>
              shown.has(file)
                ? undefined
                : diffHref(section.seriesId, posting.id, { patch: patch.index, file: file.path })
            }
          />
        </div>
      ))}
      <InlineComments />
    </>
  );
}
