"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { CommandButtons } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import type { Item } from "@/lib/services/activity/items";

/** Marks some items, or with none all that the inbox holds. */
export function useMarkSeen(): (readAt: Date, items?: Item[]) => void {
  const { run } = useAction();
  return (at, items) =>
    run(async () => {
      const { seenAt } = await callApi("PUT /inbox/seen", { at: at.toISOString(), items });
      showToast({
        message: "Marked as seen.",
        undo: () => run(() => callApi("DELETE /inbox/seen", { seenAt })),
      });
    });
}

export function MarkAllSeen({ readAt }: { readAt: Date }): ReactNode {
  const markSeen = useMarkSeen();
  const commands = [{ keys: "r", label: "Mark all as seen", run: () => markSeen(readAt) }];
  useShortcuts(commands);
  return <CommandButtons commands={commands} />;
}
