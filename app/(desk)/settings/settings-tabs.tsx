"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Tabs } from "@/components/ui/tabs";
import { type Access, type Actor, can } from "@/lib/services/actor";

const SECTIONS: { href: string; label: string; access: Access }[] = [
  { href: "/settings", label: "Account", access: "viewer" },
  { href: "/settings/tokens", label: "API tokens", access: "viewer" },
  { href: "/settings/guidance", label: "Review guidance", access: "viewer" },
  { href: "/settings/desk-check", label: "Desk check", access: "maintainer" },
  { href: "/settings/costs", label: "Rates", access: "admin" },
  { href: "/settings/trees", label: "Trees", access: "admin" },
  { href: "/settings/parsing", label: "Parsing", access: "admin" },
  { href: "/settings/encoder", label: "Encoder", access: "admin" },
  { href: "/settings/addresses", label: "Mail addresses", access: "admin" },
  { href: "/settings/users", label: "Users", access: "admin" },
  { href: "/settings/audit", label: "Audit log", access: "admin" },
];

export function SettingsTabs({ actor }: { actor: Pick<Actor, "role"> }): ReactNode {
  const section = usePathname().split("/").slice(0, 3).join("/");
  const tabs = SECTIONS.filter(({ access }) => can(actor, access)).map((tab) => ({
    ...tab,
    isCurrent: tab.href === section,
  }));
  return <Tabs label="Settings" tabs={tabs} />;
}
