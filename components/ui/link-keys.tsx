"use client";

import { useRouter } from "next/navigation";
import { useShortcuts } from "@/components/ui/shortcuts";

type Props = { links: { keys: string; label: string; href: string }[]; scroll?: boolean };

export function LinkKeys({ links, scroll = false }: Props): null {
  const router = useRouter();
  useShortcuts(links.map(({ href, ...shortcut }) => ({ ...shortcut, run: () => router.push(href, { scroll }) })));
  return null;
}
