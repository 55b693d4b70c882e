import type { ReactNode } from "react";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { FateBadge } from "@/components/series-badges";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { PatchSummary } from "@/lib/services/suggestions/patch-summaries";
import type { Reason } from "@/lib/suggestions/reasons";
import { ReasonSummary } from "./reason-list";

export function patchHref({
  seriesId,
  postingId,
  number,
}: Pick<PatchSummary, "seriesId" | "postingId" | "number">): string {
  return `/series/${seriesId}?posting=${postingId}&patch=${Math.max(number, 1)}`;
}

/** A patch's title, author and fate, and its commit once it has one. */
export function PatchLine({ patch }: { patch: PatchSummary }): ReactNode {
  return (
    <>
      <Link className="wrap-anywhere font-medium hover:underline" href={patchHref(patch)}>
        {patch.title}
      </Link>{" "}
      <span className="text-muted text-xs">
        v{patch.version} by {patch.authorName || "an unknown author"}, <Time at={patch.postedAt} />
      </span>{" "}
      {patch.fate !== "unknown" && <FateBadge fate={patch.fate} reason={patch.fateReason} />}{" "}
      {patch.commitHash && <code className="text-muted text-xs">{patch.commitHash.slice(0, 12)}</code>}
      <PrivateBadge of={patch} />
    </>
  );
}

type Props = { heading: ReactNode; reasons: Reason[]; actions?: ReactNode; children?: ReactNode };

export function MatchRow({ heading, reasons, actions, children }: Props): ReactNode {
  return (
    <li className="flex flex-col gap-1 px-3 py-2">
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="flex min-w-0 grow basis-80 flex-col gap-1">
          <div>{heading}</div>
          <ReasonSummary reasons={reasons} most={4} />
        </div>
        {actions && <div className="flex flex-wrap gap-2 print:hidden">{actions}</div>}
      </div>
      {children}
    </li>
  );
}
