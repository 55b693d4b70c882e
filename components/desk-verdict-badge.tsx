import { CircleMinus, TriangleAlert, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { UNCHECKED } from "@/lib/gates/judge";
import type { Verdict } from "@/lib/gates/thresholds";

/** A pass is grey and has no tick, because it is not an approval. */
const LOOKS = {
  pass: { tone: "neutral", Icon: CircleMinus, label: "No objection" },
  warn: { tone: "warn", Icon: TriangleAlert, label: "Warning" },
  return: { tone: "bad", Icon: Undo2, label: "Return" },
} as const;

/** The desk check's verdict. `named` is for places where nothing around it says whose verdict it is. */
export function DeskVerdictBadge({ verdict, named }: { verdict: Verdict; named?: boolean }): ReactNode {
  const { tone, Icon, label } = LOOKS[verdict];
  return (
    <Badge tone={tone} title={UNCHECKED}>
      <Icon aria-hidden /> {named ? `Desk check: ${label.toLowerCase()}` : label}
    </Badge>
  );
}
