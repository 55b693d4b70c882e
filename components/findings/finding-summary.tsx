import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { diffHref } from "@/components/diff/diff-mark";
import { Badge, InventedBadge, type Tone } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Preformatted } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { formatMinutes } from "@/lib/cost/duration";
import { FINDING_CLASSES, type Severity, suggestClass, VERDICTS, type Verdict } from "@/lib/cost/finding";
import type { ListedFinding } from "@/lib/services/findings/list-findings";

const SEVERITY_TONES: Record<Severity, Tone> = { low: "neutral", medium: "neutral", high: "warn", critical: "bad" };

const VERDICT_TONES: Record<Verdict, Tone> = {
  unverified: "neutral",
  confirmed: "good",
  false: "bad",
  pre_existing: "warn",
  same_as_human: "accent",
};

function discussionHref({ posting, postingId }: ListedFinding): string {
  return `/series/${posting.seriesId}?posting=${postingId}&tab=discussion`;
}

/** Leads to the code, which a verdict needs. */
function Place({ finding: { patchNumber, file, line, posting, postingId } }: { finding: ListedFinding }): ReactNode {
  const where = file && <span className="font-mono">{line ? `${file}:${line}` : file}</span>;
  if (patchNumber === null) return where && <span className="wrap-anywhere">{where}</span>;
  return (
    <Link
      href={diffHref(posting.seriesId, postingId, { patch: patchNumber, file, line })}
      className="link wrap-anywhere"
    >
      patch {patchNumber} {where}
    </Link>
  );
}

export function FindingSummary({ finding, showSeries }: { finding: ListedFinding; showSeries?: boolean }): ReactNode {
  const { severity, byAi, verdict, findingClass, suggestedClass, posting } = finding;
  return (
    <div className="flex items-start justify-between gap-2">
      <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1 text-muted text-xs">
        <Badge tone={SEVERITY_TONES[severity]} className="capitalize">
          {severity}
        </Badge>
        {finding.blocker && <Badge tone="bad">Blocker</Badge>}
        <span className="inline-flex items-center gap-1 text-ink">
          {byAi && <Bot role="img" aria-label="AI reviewer" className="size-3.5" />}
          {finding.authorName}
        </span>
        {findingClass ? (
          <span>{FINDING_CLASSES[findingClass]}</span>
        ) : (
          suggestedClass && <i>{FINDING_CLASSES[suggestedClass]}?</i>
        )}
        {showSeries && (
          <Link
            href={`${discussionHref(finding)}#finding-${finding.id}`}
            className="link max-w-full truncate sm:max-w-96"
          >
            v{posting.version} {posting.title}
          </Link>
        )}
        {showSeries && posting.isSample && <InventedBadge />}
        <Place finding={finding} />
        {finding.preExisting && <span>says it is pre-existing</span>}
      </div>
      {(byAi || verdict !== "unverified") && (
        <Badge tone={VERDICT_TONES[verdict]} className="shrink-0">
          {verdict === "unverified" ? "Unverified claim" : VERDICTS[verdict]}
        </Badge>
      )}
    </div>
  );
}

export function FindingDetail({ finding }: { finding: ListedFinding }): ReactNode {
  const { quote, detail, judged, checkingMinutes, sameAsText, messageId } = finding;
  const suggestion = finding.findingClass ? null : suggestClass(finding.text);
  return (
    <>
      {(quote || detail) && (
        <Preformatted className="max-h-80 whitespace-pre-wrap">
          {[quote && `> ${quote}`, detail].filter(Boolean).join("\n\n")}
        </Preformatted>
      )}
      {sameAsText && (
        <blockquote className="wrap-anywhere border-l-2 pl-2 text-muted">Repeats: {sameAsText}</blockquote>
      )}
      <p className="wrap-anywhere text-muted text-xs empty:hidden">
        {messageId !== null && (
          <Link href={`${discussionHref(finding)}#message-${messageId}`} className="link mr-2">
            Its mail
          </Link>
        )}
        {suggestion && `Its class is a guess from “${suggestion.because}”. `}
        {judged && (
          <>
            Checked by {judged.actorName} on <Time at={judged.createdAt} />
            {checkingMinutes !== null && ` in ${formatMinutes(checkingMinutes)}`}. {judged.note}
          </>
        )}
      </p>
    </>
  );
}
