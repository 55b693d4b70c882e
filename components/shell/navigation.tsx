"use client";

import { usePathname, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { useShortcuts } from "@/components/ui/shortcuts";
import { SidewaysNav } from "@/components/ui/sideways-nav";
import { type Actor, can } from "@/lib/services/actor";
import { DESTINATIONS } from "./destinations";

export function Navigation({ actor }: { actor: Pick<Actor, "role"> }): ReactNode {
  const router = useRouter();
  const section = `/${usePathname().split("/")[1]}`;
  const groups = DESTINATIONS.map(({ heading, destinations }) => ({
    heading,
    destinations: destinations.filter(({ access }) => can(actor, access)),
  })).filter(({ destinations }) => destinations.length > 0);
  useShortcuts(
    groups
      .flatMap(({ destinations }) => destinations)
      .map(({ key, label, href }) => ({ keys: `g ${key}`, label: `Go to ${label}`, run: () => router.push(href) })),
  );
  return (
    <SidewaysNav
      current={section}
      aria-label="Main"
      className="flex gap-0.5 overflow-x-auto p-2 max-lg:ml-2 max-lg:pl-0 lg:flex-col lg:gap-4"
    >
      {groups.map(({ heading, destinations }) => (
        <div key={heading} className="flex gap-0.5 lg:flex-col">
          <p className="px-2 pb-1 text-muted text-xs max-lg:hidden">{heading}</p>
          {destinations.map(({ href, label, icon: Icon }) => (
            <Link
              key={href}
              href={href}
              aria-current={href === section ? "page" : undefined}
              className="flex h-8 items-center gap-2 whitespace-nowrap rounded-md px-2 font-medium hover:bg-raised aria-[current]:bg-accent-soft aria-[current]:text-accent"
            >
              <Icon className="size-4 opacity-70" />
              {label}
            </Link>
          ))}
        </div>
      ))}
    </SidewaysNav>
  );
}
