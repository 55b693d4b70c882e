"use client";

import { useEffect } from "react";

/** Sets `data-ready` on the document while the page around it is live, for anything that drives the pages. */
export function ReadyMark(): null {
  useEffect(() => {
    document.documentElement.setAttribute("data-ready", "");
    return () => document.documentElement.removeAttribute("data-ready");
  }, []);
  return null;
}
