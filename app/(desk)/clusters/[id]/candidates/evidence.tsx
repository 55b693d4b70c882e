import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { TestBadge } from "@/components/candidates/badges";
import { CostText } from "@/components/candidates/cost-text";
import { DeskResultBadge } from "@/components/desk-result-badge";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Facts, Notice } from "@/components/ui/page";
import type { StackContact } from "@/lib/candidate/stack-contact";
import type { StackKind } from "@/lib/crash/crash";
import { readTrailers } from "@/lib/series/trailers";
import type { CandidateEvidence } from "@/lib/services/candidates/list-candidates";
import { cutToWeight } from "@/lib/text/page-weight";
import { paragraphsOf } from "@/lib/text/paragraphs";

type Props = { candidate: CandidateEvidence };

const STACK_NAMES: Record<StackKind, string> = {
  crash: "Crash",
  allocation: "Allocation",
  free: "Free",
  origin: "Origin",
  race: "Racing",
  lock: "Lock",
  related: "Related",
};

export function seriesHref({ seriesId, postingId }: Pick<CandidateEvidence, "seriesId" | "postingId">): string {
  return `/series/${seriesId}?posting=${postingId}`;
}

function Contact({ contact: { level, names } }: { contact: StackContact }): ReactNode {
  if (level === "none") return <span className="text-muted">not touched</span>;
  if (level === "file") return <span title={names.join(", ")}>same file only</span>;
  return <span className="font-mono text-xs">{names.map((name) => `${name}()`).join(", ")}</span>;
}

const PROSE_ROOM = 12_000;

/** Why it might work: the stated hypothesis, else the commit message. */
export function Reasoning({ candidate: { hypothesis, commitMessage, warnings } }: Props): ReactNode {
  const prose =
    hypothesis ??
    commitMessage
      .split("\n")
      .filter((line) => readTrailers(line).length === 0)
      .join("\n");
  const start = cutToWeight(prose, PROSE_ROOM, 20);
  const paragraphs = paragraphsOf(start === prose ? prose : `${start} […]`);
  return (
    <>
      {warnings.map(({ rule, message }) => (
        <Notice key={rule} tone="warn">
          <TriangleAlert className="mr-1 inline size-3.5" />
          <strong>May only hide the crash.</strong> {message}
        </Notice>
      ))}
      <h4 className="text-muted text-xs">{hypothesis ? "Root-cause hypothesis" : "Commit message"}</h4>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div tabIndex={0} className="-mt-1.5 max-h-48 space-y-2 overflow-auto">
        {paragraphs.map(({ text, isLaidOut }, index) => (
          <p
            key={index}
            className={isLaidOut ? "whitespace-pre font-mono text-xs" : "wrap-anywhere whitespace-pre-line"}
          >
            {text}
          </p>
        ))}
        {paragraphs.length === 0 && <p className="text-muted">None was given.</p>}
      </div>
    </>
  );
}

export function EvidenceFacts({ candidate, currency }: Props & { currency: string }): ReactNode {
  const { test, contacts, model, aiDisclosed, cost } = candidate;
  const tested = (
    <>
      <TestBadge result={test.result} />
      <span className="block text-muted text-xs">{test.reason}</span>
    </>
  );
  const checked = (
    <Link href={`${seriesHref(candidate)}#desk-check`}>
      {candidate.deskCheck ? <DeskResultBadge result={candidate.deskCheck} /> : <Badge>Not checked yet</Badge>}
    </Link>
  );
  const shown = contacts.filter(({ kind, level }) => kind !== "related" || level === "function");
  return (
    <Facts
      facts={[
        ["Test", tested],
        ...shown.map((contact): [string, ReactNode] => [
          `${STACK_NAMES[contact.kind]} stack`,
          <Contact key={contact.kind} contact={contact} />,
        ]),
        ["Desk check", checked],
        [
          "Model",
          model ?? (
            <span key="model" className="text-muted">
              {aiDisclosed ? "AI use disclosed, model unnamed" : "undisclosed"}
            </span>
          ),
        ],
        ["Generation", <CostText key="generation" cost={cost.generation} currency={currency} />],
        ["Review", <CostText key="review" cost={cost.review} currency={currency} />],
      ]}
    />
  );
}
