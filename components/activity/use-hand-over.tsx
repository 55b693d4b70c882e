"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Options } from "@/components/labelled-options";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { type Shortcut, useShortcuts } from "@/components/ui/shortcuts";
import { showToast } from "@/components/ui/toast";
import type { Teammate } from "@/lib/services/activity/involvement";
import type { Item } from "@/lib/services/activity/items";
import { countOf } from "@/lib/text/count";
import { useTeam } from "./team";

type Settings = { canAssign: boolean; isWatching?: boolean; onDone?: () => void };

type HandOver = { commands: Shortcut[]; dialog: ReactNode };

/** The commands Assign and Watch, each with an undo. It binds their keys; render `dialog` once. */
export function useHandOver(targets: () => Item[], { canAssign, isWatching, onDone }: Settings): HandOver {
  const { run } = useAction();
  const { team, userId: ownId } = useTeam();
  const [asked, setAsked] = useState<Item[]>([]);
  const assignTo = (items: Item[], person: Teammate | undefined): void =>
    run(async () => {
      const assigned = items.map((item) => ({ ...item, userId: person?.id ?? null }));
      const { before } = await callApi("PUT /assignments", { items: assigned });
      showToast({
        message: person ? `Assigned to ${person.name}.` : "Unassigned.",
        undo: () => run(() => callApi("PUT /assignments", { items: before })),
      });
      onDone?.();
    });
  const watch = (): void =>
    run(async () => {
      const [items, watching] = [targets(), !isWatching];
      if (items.length === 0) return;
      const { changed } = await callApi("PUT /watches", { items, watching });
      const undo = (): void => run(() => callApi("PUT /watches", { items: changed, watching: !watching }));
      showToast({
        message: `${watching ? "Watching" : "No longer watching"} ${countOf(items.length, "item")}.`,
        undo: changed.length > 0 ? undo : undefined,
      });
      onDone?.();
    });
  const commands = [
    ...(canAssign ? [{ keys: "Shift+A", label: "Assign", run: () => setAsked(targets()) }] : []),
    { keys: "w", label: isWatching ? "Unwatch" : "Watch", run: watch },
  ];
  useShortcuts(commands);
  const dialog = asked.length > 0 && (
    <Dialog title={`Assign ${countOf(asked.length, "item")}`} onClose={() => setAsked([])}>
      <Form
        className="flex items-end gap-3"
        onSubmit={(form) => {
          assignTo(
            asked,
            team.find(({ id }) => String(id) === new FormData(form).get("userId")),
          );
          form.closest("dialog")?.close();
        }}
      >
        <Field label="To" className="grow">
          <Select name="userId" defaultValue={ownId ?? ""}>
            <Options of={team.map(({ id, name }) => [id, name])} />
            <option value="">Nobody</option>
          </Select>
        </Field>
        <Button type="submit" variant="primary">
          Assign
        </Button>
      </Form>
    </Dialog>
  );
  return { commands, dialog };
}
