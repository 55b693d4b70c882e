import { CircleMinus, TriangleAlert, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { UNCHECKED } from "@/lib/desk-check/judge";
import type { DeskResult } from "@/lib/desk-check/thresholds";
import { Badge } from "./ui/badge";

/** A pass is grey and has no tick, because it is not an approval. */
const LOOKS = {
  pass: { tone: "neutral", Icon: CircleMinus, label: "No objection" },
  warn: { tone: "warn", Icon: TriangleAlert, label: "Warning" },
  return: { tone: "bad", Icon: Undo2, label: "Return" },
} as const;

/** The desk check's result. `named` is for places where nothing around it says whose result it is. */
export function DeskResultBadge({ result, named }: { result: DeskResult; named?: boolean }): ReactNode {
  const { tone, Icon, label } = LOOKS[result];
  return (
    <Badge tone={tone} title={UNCHECKED}>
      <Icon aria-hidden /> {named ? `Desk check: ${label.toLowerCase()}` : label}
    </Badge>
  );
}
