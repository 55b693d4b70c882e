import {
  Bot,
  ChartColumn,
  GitCompare,
  GitPullRequest,
  History,
  Import,
  Inbox,
  Layers,
  type LucideIcon,
  Settings,
  Wrench,
} from "lucide-react";
import type { Access } from "@/lib/services/actor";

export type Destination = {
  href: string;
  label: string;
  icon: LucideIcon /** Pressed after "g". */;
  key: string;
  access: Access;
};

export const DESTINATIONS: { heading: string; destinations: Destination[] }[] = [
  {
    heading: "Triage",
    destinations: [
      { href: "/", label: "Inbox", icon: Inbox, key: "i", access: "viewer" },
      { href: "/clusters", label: "Clusters", icon: Layers, key: "c", access: "visitor" },
      { href: "/compare", label: "Compare", icon: GitCompare, key: "d", access: "viewer" },
      { href: "/series", label: "Series", icon: GitPullRequest, key: "s", access: "viewer" },
    ],
  },
  {
    heading: "Measure",
    destinations: [
      { href: "/burden", label: "Review burden", icon: ChartColumn, key: "b", access: "viewer" },
      { href: "/ai-review", label: "AI reviewers", icon: Bot, key: "a", access: "viewer" },
      { href: "/models", label: "AI patches", icon: Wrench, key: "m", access: "viewer" },
      { href: "/lifetimes", label: "Bug lifetimes", icon: History, key: "l", access: "viewer" },
    ],
  },
  {
    heading: "Set up",
    destinations: [
      { href: "/import", label: "Import", icon: Import, key: "p", access: "maintainer" },
      { href: "/settings", label: "Settings", icon: Settings, key: "t", access: "viewer" },
    ],
  },
];
