"use client";

import { useShortcuts } from "@/components/ui/shortcuts";

/** Moves the focus from title to title, so that Enter opens the one in focus. */
export function RowKeys(): null {
  const move = (step: number): void => {
    const links = [...document.querySelectorAll<HTMLElement>("[data-series-link]")];
    links[Math.max(0, links.indexOf(document.activeElement as HTMLElement) + step)]?.focus();
  };
  useShortcuts([
    { keys: "j", label: "Next series", run: () => move(1) },
    { keys: "k", label: "Previous series", run: () => move(-1) },
  ]);
  return null;
}
