import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

export const TONE_CLASSES: Record<Tone, string> = {
  neutral: "bg-raised text-muted",
  accent: "bg-accent-soft text-accent",
  good: "bg-good-soft text-good",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
};

export function Badge({ tone = "neutral", className, ...props }: { tone?: Tone } & ComponentProps<"span">): ReactNode {
  const shape =
    "inline-flex items-center gap-1 whitespace-nowrap rounded px-1.5 py-px font-medium font-sans text-xs [&_svg]:size-3";
  return <span className={clsx(shape, TONE_CLASSES[tone], className)} {...props} />;
}

/** Goes wherever sample data shows. */
export function InventedBadge(): ReactNode {
  return (
    <Badge tone="warn" title="Sample data: this never happened">
      Invented
    </Badge>
  );
}

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="rounded border border-current/30 px-1 font-mono font-normal text-[11px] leading-4">{children}</kbd>
  );
}
