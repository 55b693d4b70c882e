"use client";

import { useEffect } from "react";

/** The browser looks for the address's anchor while the page is still a placeholder, and does not look again. */
export function ScrollToAnchor(): null {
  useEffect(() => {
    const target = document.getElementById(window.location.hash.slice(1));
    target?.closest("details")?.setAttribute("open", "");
    target?.scrollIntoView();
  }, []);
  return null;
}
