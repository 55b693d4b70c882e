"use client";

import { type ReactNode, useState } from "react";
import { useHandOver } from "@/components/activity/use-hand-over";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { Dialog, KeyHint } from "@/components/ui/dialog";
import { useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import { focusedRowId, focusRowAfter } from "@/components/ui/use-row-cursor";
import type { Item } from "@/lib/services/activity/items";
import type { ClusterRow } from "@/lib/services/clusters/list-clusters";
import { countOf } from "@/lib/text/count";
import { type BulkAction, BulkChange } from "./bulk-change";

export type Abilities = { decide: boolean; snooze?: "snooze" | "wake" };

type Props = { rows: ClusterRow[]; selected: ClusterRow[]; abilities: Abilities; onDone: () => void };

type Command = { keys: string; label: string; act: (clusters: ClusterRow[]) => void };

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
export function BulkActions({ rows, selected, abilities, onDone }: Props): ReactNode {
  const { run } = useAction();
  const [open, setOpen] = useState<{ action: BulkAction; title: string; clusters: ClusterRow[] }>();
  const finish = (clusters: ClusterRow[]): void => {
    focusRowAfter(clusters.map(({ id }) => id));
    onDone();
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

  const { assign, watch, dialog } = useHandOver(onDone);
  const asItems = (clusters: ClusterRow[]): Item[] => clusters.map(({ id }) => ({ kind: "cluster", id }));
  const commands: Command[] = [
    ...(abilities.decide ? CHANGES : []).map(({ action, keys, label }): Command => {
      return {
        keys,
        label,
        act: (clusters) => setOpen({ action, clusters, title: `${label}: ${countOf(clusters.length, "cluster")}` }),
      };
    }),
    ...(abilities.decide
      ? [{ keys: "Shift+A", label: "Assign", act: (clusters: ClusterRow[]) => assign(asItems(clusters)) }]
      : []),
    { keys: "w", label: "Watch", act: (clusters) => watch(asItems(clusters)) },
    ...(abilities.snooze ? SNOOZES[abilities.snooze] : []).map(({ days, ...command }): Command => {
      return { ...command, act: (clusters) => snooze(clusters, days) };
    }),
  ];
  const actOnTargets = ({ act }: Command): void => {
    const targets = selected.length > 0 ? selected : rows.filter(({ id }) => id === focusedRowId());
    if (targets.length > 0) act(targets);
  };
  useShortcuts(commands.map((command) => ({ ...command, run: () => actOnTargets(command) })));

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
            {commands.map((command) => (
              <Button key={command.keys} onClick={() => command.act(selected)}>
                {command.label} <KeyHint keys={command.keys} />
              </Button>
            ))}
            <Button variant="quiet" onClick={onDone}>
              Clear
            </Button>
          </div>
        </div>
      )}
      {dialog}
      {open && (
        <Dialog title={open.title} onClose={() => setOpen(undefined)}>
          <BulkChange {...open} onDone={() => finish(open.clusters)} />
        </Dialog>
      )}
    </>
  );
}
