import type { ReactNode } from "react";
import { burdenSentences } from "./sentences";
import type { BurdenView } from "./view";

/** The figures stand out, so that the sentences can be skimmed. */
const FIGURE = /((?<![\d-])\d[\d,.]*(?:%| h\b(?: \d+ min)?| min\b| days?\b))/;

export function Summary({ view: { report, comparison }, more = [] }: { view: BurdenView; more?: string[] }): ReactNode {
  return (
    <ul aria-label="Summary" className="flex list-disc flex-col gap-0.5 pl-4 text-base marker:text-muted">
      {[...burdenSentences(report, comparison), ...more].map((sentence) => (
        <li key={sentence}>
          {sentence.split(FIGURE).map((part, index) =>
            index % 2 === 1 ? (
              <strong key={index} className="font-semibold">
                {part}
              </strong>
            ) : (
              part
            ),
          )}
        </li>
      ))}
    </ul>
  );
}
