"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import type { Tab } from "@/components/ui/tabs";
import { showToast } from "@/components/ui/toast";

export function TabKeys({ tabs }: { tabs: Tab[] }): null {
  const router = useRouter();
  useShortcuts(
    tabs.map(({ href, label }, index) => ({
      keys: String(index + 1),
      label: `Tab: ${label}`,
      run: () => router.push(href),
    })),
  );
  return null;
}

export function MarkSeen({ readAt, seenAt }: { readAt: Date; seenAt: Date | null }): ReactNode {
  const { run, isPending } = useAction();
  const set = (at: Date | null): Promise<unknown> => callApi("PUT", "/inbox/seen", { at });
  const mark = (): void =>
    run(async () => {
      await set(readAt);
      showToast({ message: "Marked as seen. They are still under Clusters.", undo: () => run(() => set(seenAt)) });
    });
  useShortcuts([{ keys: "r", label: "Mark all as seen", run: mark }]);
  return (
    <Button disabled={isPending} onClick={mark}>
      Mark all as seen <KeyHint keys="r" />
    </Button>
  );
}
