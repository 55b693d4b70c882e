import { CircleCheck, CircleDot, CircleSlash, Clock, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { crashTypeInfo } from "@/lib/crash/crash-types";
import { type ClusterStatus, STATUS_LABELS } from "@/lib/identity/cluster-status";
import { Badge, type Tone } from "./ui/badge";

const STATUS_LOOKS: Record<ClusterStatus, { tone: Tone; icon: ReactNode }> = {
  open: { tone: "accent", icon: <CircleDot /> },
  fix_pending: { tone: "warn", icon: <Clock /> },
  fixed: { tone: "good", icon: <CircleCheck /> },
  closed: { tone: "neutral", icon: <CircleSlash /> },
};

export function StatusBadge({ status }: { status: ClusterStatus }): ReactNode {
  const { tone, icon } = STATUS_LOOKS[status];
  return (
    <Badge tone={tone}>
      {icon}
      {STATUS_LABELS[status]}
    </Badge>
  );
}

const IMPACT_LEVELS = [
  { from: 85, name: "Critical", bars: 4, colour: "bg-bad" },
  { from: 55, name: "High", bars: 3, colour: "bg-warn" },
  { from: 30, name: "Medium", bars: 2, colour: "bg-muted" },
  { from: 0, name: "Low", bars: 1, colour: "bg-muted" },
] as const;

/** The crash type, with its impact as one to four bars. */
export function Impact({ type, impact }: { type: string; impact: number }): ReactNode {
  const level = IMPACT_LEVELS.find(({ from }) => impact >= from) ?? IMPACT_LEVELS[3];
  const description = `${level.name} impact, ${impact} of 100`;
  return (
    <span className="inline-flex items-center gap-2 whitespace-nowrap" title={description}>
      <span role="img" aria-label={description} className="flex items-end gap-px">
        {[1, 2, 3, 4].map((bar) => (
          <span
            key={bar}
            style={{ height: 3 * bar }}
            className={`w-[3px] rounded-[1px] ${bar <= level.bars ? level.colour : "bg-line"}`}
          />
        ))}
      </span>
      {crashTypeInfo(type).label}
    </span>
  );
}

export function SubsystemBadges({ subsystems, most = 3 }: { subsystems: string[]; most?: number }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1">
      {subsystems.slice(0, most).map((name) => (
        <Link key={name} href={`/clusters?subsystem=${encodeURIComponent(name)}`}>
          <Badge className="hover:text-ink">{name}</Badge>
        </Link>
      ))}
      {subsystems.length > most && <Badge title={subsystems.slice(most).join(", ")}>+{subsystems.length - most}</Badge>}
    </span>
  );
}

export function CameBackBadge(): ReactNode {
  return (
    <Badge tone="warn">
      <Undo2 /> Came back
    </Badge>
  );
}
