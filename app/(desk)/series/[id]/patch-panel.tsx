import type { ReactNode } from "react";
import { type DiffMark, diffAnchor } from "@/components/diff/diff-mark";
import { DiffNotes, DiffStat, FileDiffView } from "@/components/diff/file-diff";
import { MailText } from "@/components/mail/mail-text";
import { CommentableText } from "@/components/review/commentable-text";
import { Badge, type Tone } from "@/components/ui/badge";
import { OutsideLink } from "@/components/ui/outside-link";
import { Panel } from "@/components/ui/page";
import { groupBy } from "@/lib/collections";
import { formatAddress } from "@/lib/mail/address";
import type { PatchPart } from "@/lib/review/diff-pages";
import type { ReviewedPatch } from "@/lib/services/series/get-patches";
import type { SeriesVersion } from "@/lib/services/series/get-series";
import { countOf } from "@/lib/text/count";
import { cutToWeight } from "@/lib/text/page-weight";

const TAG_TONES: Record<string, Tone> = {
  "Reviewed-by": "good",
  "Acked-by": "good",
  "Tested-by": "good",
  "Nacked-by": "bad",
  Fixes: "neutral",
};
const CHECK_TONES: Record<string, Tone> = { success: "good", warning: "warn", fail: "bad" };

const NOTES_ROOM = 20_000;

/** The files below say all that the diffstat does. */
const DIFFSTAT_LINE =
  /^(?: \S.{0,200}\| +(?:\d+|Bin).*| \d+ files? changed.*| (?:(?:create|delete) mode|rename|mode change) .*|---)$\n?/gm;

export function TagCounts({ patch }: { patch: ReviewedPatch }): ReactNode {
  const counted = [...patch.trailers, ...patch.collectedTags].filter(({ name }) => name in TAG_TONES);
  return (
    <span className="inline-flex gap-1">
      {[...groupBy(counted, ({ name }) => name)].map(([name, tags]) => (
        <Badge key={name} tone={TAG_TONES[name]} title={tags.map(({ value }) => value).join("\n")}>
          {name}
          {tags.length > 1 && ` ×${tags.length}`}
        </Badge>
      ))}
    </span>
  );
}

function PatchworkStatus({ status }: { status: NonNullable<ReviewedPatch["patchwork"]> }): ReactNode {
  return (
    <div className="text-xs">
      <OutsideLink href={status.webUrl}>Patchwork</OutsideLink>: {status.state}
      {status.commit && ` as ${status.commit.slice(0, 12)}`}
      {status.checks.length > 0 && (
        <details open={status.checks.some(({ state }) => state === "fail")}>
          <summary className="text-muted">{countOf(status.checks.length, "check")}</summary>
          {status.checks.map(({ sender, context, state, description, targetUrl }) => (
            <p key={`${sender} ${context}`} className="wrap-anywhere mt-1">
              <Badge tone={CHECK_TONES[state]}>{state}</Badge> <OutsideLink href={targetUrl}>{context}</OutsideLink>{" "}
              {description}
            </p>
          ))}
        </details>
      )}
    </div>
  );
}

/** A mail's own words, and a place for a comment on the whole of it. */
export function ReviewedText({ text, noun }: { text: string; noun: string }): ReactNode {
  return (
    <div data-message>
      <div
        data-line={0}
        className="in-data-reviewing:block hidden cursor-pointer px-6 pt-2 text-muted text-xs -outline-offset-2 hover:text-accent"
      >
        Comment on the whole {noun}
      </div>
      {text && <CommentableText text={text} />}
    </div>
  );
}

type Props = {
  patch: ReviewedPatch;
  posting: SeriesVersion;
  marks: DiffMark[];
  part: PatchPart;
};

export function PatchPanel({ patch, posting, marks, part: { message, files } }: Props): ReactNode {
  const notes = cutToWeight(patch.notes.replace(DIFFSTAT_LINE, "").trim(), NOTES_ROOM);
  const paths = new Set(patch.files.map(({ path }) => path));
  const marksByFile = groupBy(marks, ({ file }) => (file && paths.has(file) ? file : null));
  return (
    <Panel
      flush
      id={diffAnchor({ patch: patch.index })}
      title={`${posting.patchCount > 1 ? `${patch.index}/${posting.patchCount} ` : ""}${patch.title}${message === null ? " (continued)" : ""}`}
      description={patch.author.address !== posting.authorAddress && `Written by ${formatAddress(patch.author)}`}
      actions={<DiffStat insertions={patch.insertions} deletions={patch.deletions} />}
      className="wrap-anywhere"
    >
      {message !== null && <ReviewedText text={message} noun="patch" />}
      <div hidden={message === null} className="flex flex-col gap-2 px-6 pb-3 empty:hidden">
        {!patch.commitMessage && <p className="text-muted">No commit message.</p>}
        {patch.collectedTags.map(({ name, value }) => (
          <p key={name + value} className="font-mono text-xs">
            {name}: {value} <Badge>from a reply</Badge>
          </p>
        ))}
        {notes && (
          <div className="border-t border-dashed pt-2 text-muted">
            <MailText text={notes} />
          </div>
        )}
        {patch.patchwork && <PatchworkStatus status={patch.patchwork} />}
      </div>
      {message !== null && <DiffNotes marks={marksByFile.get(null)} />}
      {files.map((file, index) => (
        <FileDiffView key={index} file={file} patch={patch.index} marks={marksByFile.get(file.path)} />
      ))}
    </Panel>
  );
}
