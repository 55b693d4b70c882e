"use client";

import { type ReactNode, useState } from "react";
import { useHandOver } from "@/components/activity/use-hand-over";
import { PrivateBadge } from "@/components/privacy/private-badge";
import { Badge, InventedBadge, type Tone } from "@/components/ui/badge";
import { CommandButtons } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { useShortcuts } from "@/components/ui/shortcuts";
import { Time } from "@/components/ui/time";
import { focusRowAfter } from "@/components/ui/use-row-cursor";
import { useSelection } from "@/components/ui/use-selection";
import { REASONS, type Reason } from "@/lib/activity/describe";
import { pathOf } from "@/lib/activity/news-text";
import type { Item } from "@/lib/services/activity/items";
import type { InboxList } from "@/lib/services/inbox/inbox";
import { useMarkSeen } from "./inbox-keys";

type NewsItem = Extract<InboxList, { tab: "news" | "waiting" }>["items"][number];

const TONES: Partial<Record<Reason, Tone>> = {
  ...{ assigned: "accent", mention: "accent", answer: "accent", answered_version: "accent" },
  ...{ ready: "good", likely_fix: "good", came_back: "bad", reopened: "bad", new_bug: "bad", overdue: "warn" },
};

/** A cluster and a series may have the same number. */
const rowId = ({ kind, id }: NewsItem): number => (kind === "cluster" ? id : -id);

const hrefOf = (item: NewsItem): string =>
  pathOf(item) + (item.reasons[0] !== "answer" ? "" : item.kind === "series" ? "?tab=discussion" : "#mail");

type Props = { items: NewsItem[]; canAssign: boolean /** Set where rows can be marked as seen. */; readAt?: Date };

export function NewsList({ items, canAssign, readAt }: Props): ReactNode {
  // Seen rows leave at once, so that the next key is for the next row.
  const [gone, setGone] = useState({ of: items, ids: [] as number[] });
  const shown = items.filter((item) => gone.of !== items || !gone.ids.includes(rowId(item)));
  const { selected, targets, clear, boxOf, allBox } = useSelection(shown, rowId);
  const targetItems = (): Item[] => targets().map(({ kind, id }) => ({ kind, id }));
  const { commands, dialog } = useHandOver(targetItems, { canAssign, onDone: clear });
  const markSeen = useMarkSeen();
  const see = (at: Date): void => {
    const seen = targets();
    if (seen.length === 0) return;
    markSeen(at, targetItems());
    focusRowAfter(seen.map(rowId));
    setGone({ of: items, ids: items.filter((item) => seen.includes(item) || !shown.includes(item)).map(rowId) });
  };
  const seeing = readAt ? [{ keys: "s", label: "Seen", run: () => see(readAt) }] : [];
  useShortcuts(seeing);

  return (
    <>
      <div
        role="toolbar"
        aria-label="Selected items"
        className="flex flex-wrap items-center gap-2 border-b px-3 py-1.5"
      >
        <input {...allBox} />
        <CommandButtons small variant="quiet" disabled={selected.length === 0} commands={[...seeing, ...commands]} />
      </div>
      <ul aria-label="What needs you" className="divide-y">
        {shown.map((item) => (
          <li
            key={rowId(item)}
            className="flex items-start gap-3 px-3 py-2 focus-within:bg-raised focus-within:shadow-[inset_3px_0_var(--color-accent)] hover:bg-raised/60"
          >
            <input {...boxOf(item)} className="mt-1" aria-label={`Select ${item.title}`} />
            <div className="flex min-w-0 grow flex-wrap items-start justify-between gap-x-4 gap-y-1">
              <div className="wrap-anywhere min-w-0 grow basis-80">
                <Link
                  href={hrefOf(item)}
                  data-row-link={rowId(item)}
                  className="block font-medium outline-none hover:text-accent"
                >
                  {item.title}
                </Link>
                <p className="mt-0.5 text-muted text-xs">
                  {[
                    item.kind === "cluster" ? `Bug #${item.id}` : "Series",
                    item.subsystems.slice(0, 3).join(", "),
                    item.by,
                  ]
                    .filter(Boolean)
                    .join(" · ")}{" "}
                  · <Time at={item.at} />
                </p>
              </div>
              <div className="flex flex-wrap items-center gap-1.5">
                {item.isSample && <InventedBadge />}
                <PrivateBadge of={item} />
                {item.reasons.map((reason) => (
                  <Badge key={reason} tone={TONES[reason]}>
                    {REASONS[reason]}
                  </Badge>
                ))}
              </div>
            </div>
          </li>
        ))}
      </ul>
      {dialog}
    </>
  );
}
