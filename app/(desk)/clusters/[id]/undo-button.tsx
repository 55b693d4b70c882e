"use client";

import type { ReactNode } from "react";
import { useUndo } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";

export function UndoButton({ decisionId, label }: { decisionId: number; label: string }): ReactNode {
  const undo = useUndo();
  return (
    <Button small aria-label={label} onClick={() => undo(decisionId, { wholeBatch: false })}>
      Undo
    </Button>
  );
}
