import { Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Reason } from "@/lib/suggestions/reasons";

const capitalised = (text: string): string => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

/** The reasons as one or two sentences, for a row of a list. */
export function ReasonSummary({ reasons, most = 3 }: { reasons: Reason[]; most?: number }): ReactNode {
  const texts = (supports: boolean, count: number): string =>
    reasons
      .filter((reason) => reason.supports === supports)
      .slice(0, count)
      .map((reason) => reason.text)
      .join("; ");
  const [inFavour, against] = [texts(true, most), texts(false, 1)];
  return (
    <p className="wrap-anywhere text-muted text-xs">
      {inFavour && `${capitalised(inFavour)}. `}
      {against && `Against: ${against}.`}
    </p>
  );
}

/** Every reason, for and against. */
export function ReasonList({ reasons }: { reasons: Reason[] }): ReactNode {
  return (
    <ul aria-label="Reasons" className="gap-x-6 md:columns-2">
      {reasons.map(({ supports, text }) => (
        <li key={text} className="flex break-inside-avoid gap-1.5 py-px">
          {supports ? (
            <Plus role="img" aria-label="For:" className="mt-0.5 size-3.5 shrink-0 text-good" />
          ) : (
            <Minus role="img" aria-label="Against:" className="mt-0.5 size-3.5 shrink-0 text-bad" />
          )}
          <span className="wrap-anywhere">{capitalised(text)}</span>
        </li>
      ))}
    </ul>
  );
}
