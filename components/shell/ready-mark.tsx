"use client";

import { useEffect } from "react";

/** Sets `data-ready` on the document once its scripts have started, for anything that drives the pages. */
export function ReadyMark(): null {
  useEffect(() => document.documentElement.setAttribute("data-ready", ""), []);
  return null;
}
