"use client";

import { type ReactNode, useState } from "react";
import { useHandOver } from "@/components/activity/use-hand-over";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { CommandButtons, Dialog } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import { focusRowAfter } from "@/components/ui/use-row-cursor";
import type { Selection } from "@/components/ui/use-selection";
import type { Item } from "@/lib/services/activity/items";
import type { ClusterRow } from "@/lib/services/clusters/list-clusters";
import { countOf } from "@/lib/text/count";
import { type BulkAction, BulkChange } from "./bulk-change";

export type Abilities = { decide: boolean; snooze?: "snooze" | "wake" };

type Props = Selection<ClusterRow> & { abilities: Abilities };

const CHANGES: { action: BulkAction; keys: string; label: string }[] = [
  { action: "status", keys: "e", label: "Set status" },
  { action: "subsystems", keys: "t", label: "Set subsystems" },
  { action: "merge", keys: "m", label: "Merge" },
];

const SNOOZES = {
  snooze: [
    { keys: "z", label: "Snooze a week", days: 7 },
    { keys: "Shift+Z", label: "Snooze a month", days: 30 },
  ],
  wake: [{ keys: "z", label: "Wake", days: 0 }],
};

/** Acts on the selected rows or, by key, on the row with the cursor. */
export function BulkActions({ selected, targets, clear, abilities }: Props): ReactNode {
  const { run } = useAction();
  const [open, setOpen] = useState<{ action: BulkAction; label: string; clusters: ClusterRow[] }>();
  const finish = (clusters: ClusterRow[]): void => {
    focusRowAfter(clusters.map(({ id }) => id));
    clear();
  };

  const snooze = (clusters: ClusterRow[], days: number): void => {
    const ids = clusters.map(({ id }) => id);
    const set = (forDays: number): Promise<unknown> => callApi("PUT /inbox/snoozes", { ids, days: forDays });
    finish(clusters);
    run(async () => {
      await set(days);
      const count = countOf(ids.length, "cluster");
      showToast(
        days
          ? { message: `Snoozed ${count} for ${days} days.`, undo: () => run(() => set(0)) }
          : { message: `Woke ${count}.` },
      );
    });
  };

  const onTargets = (act: (clusters: ClusterRow[]) => void) => (): unknown => targets().length > 0 && act(targets());
  const changes = (abilities.decide ? CHANGES : []).map((change) => ({
    ...change,
    run: onTargets((clusters) => setOpen({ ...change, clusters })),
  }));
  const snoozes = (abilities.snooze ? SNOOZES[abilities.snooze] : []).map((choice) => ({
    ...choice,
    run: onTargets((clusters) => snooze(clusters, choice.days)),
  }));
  const items = (): Item[] => targets().map(({ id }) => ({ kind: "cluster", id }));
  const { commands, dialog } = useHandOver(items, { canAssign: abilities.decide, onDone: clear });
  useShortcuts([...changes, ...snoozes]);

  return (
    <>
      {selected.length > 0 && (
        <div className="pointer-events-none fixed inset-x-3 bottom-18 z-40 flex justify-center">
          <div
            role="toolbar"
            aria-label="Selected clusters"
            className="pointer-events-auto flex flex-wrap items-center gap-2 rounded-lg border bg-surface p-2 pl-4 shadow-xl"
          >
            <span className="mr-2 font-medium">{selected.length} selected</span>
            <CommandButtons commands={[...changes, ...commands, ...snoozes]} />
            <Button variant="quiet" onClick={clear}>
              Clear
            </Button>
          </div>
        </div>
      )}
      {dialog}
      {open && (
        <Dialog title={`${open.label}: ${countOf(open.clusters.length, "cluster")}`} onClose={() => setOpen(undefined)}>
          <BulkChange {...open} onDone={() => finish(open.clusters)} />
        </Dialog>
      )}
    </>
  );
}
