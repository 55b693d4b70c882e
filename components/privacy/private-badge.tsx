import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";

/** Nothing, for what the whole team sees. */
export function PrivateBadge({ of: { circleId } }: { of: { circleId: number | null } }): ReactNode {
  if (circleId === null) return null;
  return (
    <Badge tone="bad" title="Only admins and those who were added can see this">
      <Lock /> Private
    </Badge>
  );
}
