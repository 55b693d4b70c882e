"use client";

import { clsx } from "clsx";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useShortcuts } from "@/components/ui/shortcuts";
import { type Actor, can } from "@/lib/services/actor";
import type { ListedFinding } from "@/lib/services/findings/list-findings";
import { FindingDetail, FindingSummary } from "./finding-summary";
import { FindingText } from "./finding-text";
import { VerdictBar } from "./verdict-bar";

type Props = { findings: ListedFinding[]; actor: Actor /** For a list that spans series. */; showSeries?: boolean };

/** One finding at a time is open. A verdict moves on to the next claim that has none. */
export function FindingList({ findings, actor, showSeries }: Props): ReactNode {
  const [openId, setOpenId] = useState<number>();
  const openItem = useRef<HTMLLIElement>(null);
  const position = findings.findIndex(({ id }) => id === openId);
  const step = (by: number): void => setOpenId(findings[Math.max(0, position + by)]?.id ?? openId);
  const openNextClaim = (): void =>
    setOpenId(findings.slice(position + 1).find(({ byAi, verdict }) => byAi && verdict === "unverified")?.id);
  useShortcuts([
    { keys: "j", label: "Next finding", run: () => step(1) },
    { keys: "k", label: "Previous finding", run: () => step(-1) },
  ]);
  useEffect(() => {
    if (openId) openItem.current?.scrollIntoView({ block: "nearest" });
  }, [openId]);

  return (
    <ul aria-label="Findings" className="divide-y">
      {findings.map((finding) => {
        const isOpen = finding.id === openId;
        return (
          <li
            key={finding.id}
            id={`finding-${finding.id}`}
            ref={isOpen ? openItem : undefined}
            className={clsx(
              "flex scroll-mb-20 flex-col gap-1 px-3 py-2",
              isOpen && "shadow-[inset_3px_0_var(--color-accent)]",
            )}
          >
            <FindingSummary finding={finding} showSeries={showSeries} />
            <button
              type="button"
              aria-expanded={isOpen}
              className={clsx("wrap-anywhere select-text text-left hover:text-accent", isOpen && "whitespace-pre-wrap")}
              onClick={() => setOpenId(isOpen ? undefined : finding.id)}
            >
              <span className={isOpen ? undefined : "line-clamp-2"}>
                <FindingText text={finding.text} />
              </span>
            </button>
            {isOpen && <FindingDetail finding={finding} />}
            {isOpen && can(actor, "maintainer") && (
              <VerdictBar finding={finding} actor={actor} onJudged={openNextClaim} />
            )}
          </li>
        );
      })}
    </ul>
  );
}
