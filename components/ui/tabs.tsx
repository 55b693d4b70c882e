import type { ReactNode } from "react";
import { formatCount } from "@/lib/text/count";
import { Link } from "./link";
import { SidewaysNav } from "./sideways-nav";

export type Tab = { href: string; label: string; count?: number; mayBeMore?: boolean; isCurrent: boolean };

/** Tabs are links, so that each has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <SidewaysNav
      current={tabs.find((tab) => tab.isCurrent)?.label}
      aria-label={label}
      className="flex gap-1 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] print:hidden"
    >
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          aria-current={tab.isCurrent ? "page" : undefined}
          className="whitespace-nowrap border-transparent border-b-2 px-2.5 py-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {tab.label}
          {tab.count !== undefined && (
            <span className="ml-1.5 font-normal text-muted tabular-nums">
              {formatCount(tab.count)}
              {tab.mayBeMore && "+"}
            </span>
          )}
        </Link>
      ))}
    </SidewaysNav>
  );
}
