import type { ReactNode } from "react";
import styles from "@/components/diff/diff.module.css";

/** Longer texts are not laid out line by line. */
const MOST_LINES = 400;

/** A commit message or a cover letter, each line of which can take a comment. */
export function CommentableText({ text }: { text: string }): ReactNode {
  const lines = text.trimEnd().split("\n");
  return (
    <div className={`${styles.lines} ${styles.unnumbered} py-2`}>
      {lines.slice(0, MOST_LINES).map((line, index) => (
        <div key={index} className={styles.line} data-line={index + 1}>
          {line || " "}
        </div>
      ))}
      {lines.length > MOST_LINES && <div className={styles.line}>{lines.slice(MOST_LINES).join("\n")}</div>}
    </div>
  );
}
