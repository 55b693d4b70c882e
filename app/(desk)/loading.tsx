import type { ReactNode } from "react";

export default function Loading(): ReactNode {
  return (
    <div aria-busy className="flex flex-col gap-4 motion-safe:animate-pulse">
      <p className="sr-only">Loading</p>
      <div className="h-6 w-56 rounded bg-line" />
      <div className="h-72 rounded-lg border bg-surface" />
    </div>
  );
}
