"use client";

import { useEffect } from "react";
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

const cursors = new Map<string, { id: string | undefined; index: number }>();
const address = (): string => window.location.pathname + window.location.search;

function rememberCursor({ target }: FocusEvent): void {
  if (!(target instanceof HTMLElement) || !target.matches(ROW_LINK)) return;
  cursors.set(address(), {
    id: target.dataset.rowLink,
    index: [...document.querySelectorAll(ROW_LINK)].indexOf(target),
  });
}

/** After Back: the row that was opened, or the one that has taken its place. */
export function restoreRowCursor(): void {
  const cursor = cursors.get(address());
  if (!cursor) return;
  const links = [...document.querySelectorAll<HTMLElement>(ROW_LINK)];
  (links.find((link) => link.dataset.rowLink === cursor.id) ?? links[cursor.index] ?? links.at(-1))?.focus();
}

/** j and k move the real focus from row to row, so that Enter opens the row and screen readers follow along. */
export function useRowCursor(): void {
  const move = (step: number): void => {
    const links = [...document.querySelectorAll<HTMLElement>(ROW_LINK)];
    const current = links.findIndex((link) => link.closest("tr, li")?.contains(document.activeElement));
    links[Math.max(0, Math.min(links.length - 1, current + step))]?.focus();
  };
  useEffect(() => document.addEventListener("focusin", rememberCursor), []);
  useShortcuts([
    { keys: "j", label: "Next row (Enter opens it)", run: () => move(1) },
    { keys: "k", label: "Previous row", run: () => move(-1) },
  ]);
}
