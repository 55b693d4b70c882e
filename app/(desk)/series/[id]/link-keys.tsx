"use client";

import { useRouter } from "next/navigation";
import { useShortcuts } from "@/components/ui/shortcuts";

export function LinkKeys({ links }: { links: { keys: string; label: string; href: string }[] }): null {
  const router = useRouter();
  useShortcuts(
    links.map(({ href, ...shortcut }) => ({ ...shortcut, run: () => router.push(href, { scroll: false }) })),
  );
  return null;
}
