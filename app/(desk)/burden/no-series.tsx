import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/page";
import { type Actor, can } from "@/lib/services/actor";

/** `clearHref` is where the filter is cleared; null when there are no series at all. */
export function NoSeries({ actor, clearHref }: { actor: Actor; clearHref: string | null }): ReactNode {
  const link = (href: string, text: string): ReactNode => (
    <Link href={href} className="link underline">
      {text}
    </Link>
  );
  if (clearHref) return <Notice>No series match. {link(clearHref, "Clear the filters")}</Notice>;
  const importing = "Import a mailing list's mbox";
  return (
    <Notice>
      No series yet. {can(actor, "maintainer") ? link("/import", importing) : importing}: mail alone gives waits, volume
      and an estimate of review time.
    </Notice>
  );
}
