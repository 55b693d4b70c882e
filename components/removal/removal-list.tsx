import type { ReactNode } from "react";
import type { Removal, WorkCount } from "@/lib/services/removal/plan-removal";
import { countOf, formatCount } from "@/lib/text/count";

export function WorkList({ work }: { work: WorkCount[] }): ReactNode {
  return (
    <ul>
      {work.map(({ what, actorName, count, isOwn }) => (
        <li key={`${what} ${actorName}`}>
          {countOf(count, what, what.replace(/y$/, "ie").concat("s"))} by {isOwn ? "you" : <bdi>{actorName}</bdi>}
        </li>
      ))}
    </ul>
  );
}

export function isEmpty({ reports, bugs, mail, facts }: Removal): boolean {
  return reports.count + bugs.count + mail.count + facts === 0;
}

/** All that a removal takes. */
export function RemovalList({ removal }: { removal: Removal }): ReactNode {
  const kinds = [
    [removal.bugs, "bug"],
    [removal.reports, "report"],
    [removal.postings, "posting"],
    [removal.mail, "mail"],
  ] as const;
  return (
    <div className="wrap-anywhere flex flex-col gap-2">
      {kinds.map(
        ([{ count, titles }, noun]) =>
          count > 0 && (
            <div key={noun}>
              <p className="font-medium">{countOf(count, noun)}</p>
              <ul className="text-muted text-xs">
                {titles.map((title, index) => (
                  <li key={index}>
                    <bdi>{title}</bdi>
                  </li>
                ))}
                {count > titles.length && <li>and {formatCount(count - titles.length)} more</li>}
              </ul>
            </div>
          ),
      )}
      {removal.facts > 0 && (
        <p className="font-medium">
          {countOf(removal.facts, "fix, duplicate mark or reproducer", "fixes, duplicate marks or reproducers")}
        </p>
      )}
      {removal.work.length > 0 && (
        <div className="font-medium">
          <WorkList work={removal.work} />
        </div>
      )}
    </div>
  );
}
