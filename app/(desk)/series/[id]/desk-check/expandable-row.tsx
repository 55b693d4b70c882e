import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

type Props = { badge: ReactNode; name: string; summary: ReactNode; open?: boolean; children: ReactNode };

const LINE = "flex flex-wrap items-baseline gap-x-2 px-3 py-1.5";

/** One line of the desk check, which opens if it has more to show. */
export function ExpandableRow({ badge, name, summary, open, children }: Props): ReactNode {
  const line = (
    <>
      <span className="w-4 shrink-0 self-start pt-0.5 text-muted">
        {children && <ChevronRight aria-hidden className="size-4 group-open/row:rotate-90" />}
      </span>
      <span className="w-18 shrink-0">{badge}</span>
      <span className="w-24 shrink-0 font-medium">{name}</span>
      <span className="min-w-0 grow basis-60">{summary}</span>
    </>
  );
  if (!children) return <div className={`${LINE} border-t text-muted first:border-t-0`}>{line}</div>;
  return (
    <details open={open} aria-label={name} className="group/row border-t first:border-t-0">
      <summary className={`${LINE} cursor-pointer -outline-offset-2 hover:bg-raised`}>{line}</summary>
      <div className="flex flex-col gap-1 px-3 pb-2 md:pl-9">{children}</div>
    </details>
  );
}
