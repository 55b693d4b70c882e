"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { showToast } from "@/components/ui/toast";
import type { Teammate } from "@/lib/services/activity/involvement";
import type { Item } from "@/lib/services/activity/items";
import { countOf } from "@/lib/text/count";
import { useTeam } from "./team";

type HandOver = {
  /** Asks whom. */
  assign: (items: Item[]) => void;
  watch: (items: Item[], watching?: boolean) => void;
  /** Render it once. */
  dialog: ReactNode;
};

/** Assigning and watching, each with an undo, for one item or many. */
export function useHandOver(onDone: () => void = () => {}): HandOver {
  const { run } = useAction();
  const { team, userId: ownId } = useTeam();
  const [asked, setAsked] = useState<Item[]>();
  const assignTo = (items: Item[], person: Teammate | undefined): void =>
    run(async () => {
      const assigned = items.map(({ kind, id }) => ({ kind, id, userId: person?.id ?? null }));
      const { before } = await callApi("PUT /assignments", { items: assigned });
      showToast({
        message: person ? `Assigned to ${person.name}.` : "Unassigned.",
        undo: () => run(() => callApi("PUT /assignments", { items: before })),
      });
      onDone();
    });
  const watch: HandOver["watch"] = (given, watching = true) =>
    run(async () => {
      const items = given.map(({ kind, id }) => ({ kind, id }));
      const { changed } = await callApi("PUT /watches", { items, watching });
      const undo = (): void => run(() => callApi("PUT /watches", { items: changed, watching: !watching }));
      showToast({
        message: `${watching ? "Watching" : "No longer watching"} ${countOf(items.length, "item")}.`,
        undo: changed.length > 0 ? undo : undefined,
      });
      onDone();
    });
  const dialog = asked && (
    <Dialog title={`Assign ${countOf(asked.length, "item")}`} onClose={() => setAsked(undefined)}>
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
            {team.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
            <option value="">Nobody</option>
          </Select>
        </Field>
        <Button type="submit" variant="primary">
          Assign
        </Button>
      </Form>
    </Dialog>
  );
  return { assign: setAsked, watch, dialog };
}
