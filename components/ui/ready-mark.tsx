"use client";

import { useRouter } from "next/navigation";
import { useEffect, useRef } from "react";
import { replayEarlyKeys } from "./early-keys";
import { restoreRowCursor } from "./use-row-cursor";

const shownBefore = new Set<number>();

/**
 * Sets `data-ready` on the document while the page around it is live and current. `drawing` differs each time that the
 * server draws a page, so one that comes again is what Back has kept, and is fetched anew.
 */
export function ReadyMark({ drawing }: { drawing: number }): null {
  const router = useRouter();
  const isReturn = useRef(false);
  useEffect(() => {
    const isKept = shownBefore.has(drawing);
    if (isKept || isReturn.current) restoreRowCursor();
    isReturn.current = isKept;
    if (isKept) return router.refresh();
    shownBefore.add(drawing);
    document.documentElement.setAttribute("data-ready", "");
    replayEarlyKeys();
    return () => document.documentElement.removeAttribute("data-ready");
  }, [drawing, router]);
  return null;
}
