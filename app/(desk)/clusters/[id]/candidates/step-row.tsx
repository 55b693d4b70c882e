import type { ReactNode } from "react";
import { Preformatted } from "@/components/ui/page";
import type { TimedStep } from "@/lib/services/test-jobs/read-tests";

type Props = TimedStep & { label?: string; note?: string | null };

/** A step of a test or of a drafting run, which unfolds to what it printed. */
export function StepRow({ label, summary, failed, detail, milliseconds, note }: Props): ReactNode {
  const line = (
    <span className="inline-flex w-[calc(100%-1rem)] flex-wrap gap-x-3">
      {label && <span className="w-32 text-muted">{label}</span>}
      <span className={`wrap-anywhere grow basis-48 ${failed ? "text-bad" : ""}`}>{summary}</span>
      <span className="text-muted tabular-nums">
        {note && `${note} · `}
        {(milliseconds / 1000).toFixed(1)} s
      </span>
    </span>
  );
  if (!detail) return <li className="py-0.5 pl-2.5">{line}</li>;
  return (
    <li>
      <details>
        <summary className="cursor-pointer py-0.5">{line}</summary>
        <Preformatted className="max-h-72 whitespace-pre-wrap">{detail}</Preformatted>
      </details>
    </li>
  );
}
