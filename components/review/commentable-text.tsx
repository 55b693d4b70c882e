"use client";

import type { ReactNode } from "react";
import styles from "@/components/diff/diff.module.css";

/** A commit message or a cover letter, each line of which can take a comment. */
export function CommentableText({ text }: { text: string }): ReactNode {
  const lines = text.trimEnd().split("\n");
  return (
    <div className={`${styles.lines} ${styles.unnumbered} py-2`}>
      {lines.map((line, index) => (
        <div key={index} className={styles.line} data-line={index + 1}>
          {line || " "}
        </div>
      ))}
    </div>
  );
}
