"use client";

import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";

/** Links that scroll sideways on a narrow screen. The current one is brought into view whenever `current` changes. */
export function SidewaysNav({ current, ...props }: { current: string | undefined } & ComponentProps<"nav">): ReactNode {
  const nav = useRef<HTMLElement>(null);
  useEffect(() => {
    const link = current && nav.current?.querySelector("[aria-current]")?.getBoundingClientRect();
    if (!link || !nav.current) return;
    // scrollIntoView would move the page as well.
    const frame = nav.current.getBoundingClientRect();
    nav.current.scrollLeft += link.left + link.width / 2 - (frame.left + frame.width / 2);
  }, [current]);
  return <nav ref={nav} {...props} />;
}
