"use client";

import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { InterdiffSection } from "@/lib/series/interdiff";
import styles from "./diff.module.css";

const LOOKS = {
  same: { sign: " ", kind: "context" },
  gained: { sign: "+", kind: "added" },
  lost: { sign: "-", kind: "removed" },
};

/** A diff of two diffs: the first sign compares the versions, and the second is the patch's own. */
export function InterdiffView({ section }: { section: InterdiffSection }): ReactNode {
  return (
    <details open className="border-t">
      <summary
        className={clsx(
          "wrap-anywhere bg-raised px-3 py-1.5 font-medium text-xs -outline-offset-2",
          section.path && "font-mono",
        )}
      >
        {section.path ?? "Commit message"}
      </summary>
      {section.runs.map((run, runIndex) => (
        <div key={runIndex} className={clsx(styles.lines, styles.unnumbered, runIndex > 0 && "border-t border-dashed")}>
          {run.map(({ change, text }, index) => (
            <div key={index} className={styles.line} data-kind={LOOKS[change].kind}>
              {`${LOOKS[change].sign} ${text}`}
            </div>
          ))}
        </div>
      ))}
    </details>
  );
}
