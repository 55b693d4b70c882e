import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";

export type KeyFigure = {
  label: string;
  value: string /** Its sample size, and what it rests on. */;
  note: string;
  href?: string;
};

/** A page's headline figures, in one row where there is room. */
export function KeyFigures({ figures }: { figures: KeyFigure[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[repeat(auto-fit,minmax(9.5rem,1fr))] gap-3">
      {figures.map(({ label, value, note, href }) => (
        <div key={label} className="rounded-lg border bg-surface px-3 py-2.5">
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="font-semibold text-xl tabular-nums tracking-tight">
            {href ? (
              <Link href={href} className="hover:underline">
                {value}
              </Link>
            ) : (
              value
            )}
          </dd>
          <dd className="text-muted text-xs">{note}</dd>
        </div>
      ))}
    </dl>
  );
}
