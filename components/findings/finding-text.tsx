import { Fragment, type ReactNode } from "react";

/** AI reviewers put names in backticks, as in Markdown. */
export function FindingText({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((piece, index) =>
    index % 2 === 0 ? (
      <Fragment key={index}>{piece}</Fragment>
    ) : (
      <code key={index} className="text-xs">
        {piece}
      </code>
    ),
  );
}
