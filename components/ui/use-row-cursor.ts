"use client";

import { useShortcuts } from "./shortcuts";

/** Put this attribute on each row's main link. */
const ROW_LINK = "[data-row-link]";

export function focusedRowId(): number | undefined {
  const link = document.activeElement?.closest("tr, li")?.querySelector<HTMLElement>(ROW_LINK);
  return link ? Number(link.dataset.rowLink) : undefined;
}

/** Moves the cursor off rows that are about to leave the list, so that triage goes on from there. */
export function focusRowAfter(leavingIds: number[]): void {
  const links = [...document.querySelectorAll<HTMLElement>(ROW_LINK)];
  const stays = (link: HTMLElement): boolean => !leavingIds.includes(Number(link.dataset.rowLink));
  const lastLeaving = links.findLastIndex((link) => !stays(link));
  (links[lastLeaving + 1] ?? links.findLast(stays))?.focus();
}

/** j and k move the real focus from row to row, so that Enter opens the row and screen readers follow along. */
export function useRowCursor(): void {
  const move = (step: number): void => {
    const links = [...document.querySelectorAll<HTMLElement>(ROW_LINK)];
    const current = links.findIndex((link) => link.closest("tr, li")?.contains(document.activeElement));
    links[Math.max(0, Math.min(links.length - 1, current + step))]?.focus();
  };
  useShortcuts([
    { keys: "j", label: "Next row (Enter opens it)", run: () => move(1) },
    { keys: "k", label: "Previous row", run: () => move(-1) },
  ]);
}
